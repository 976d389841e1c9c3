from . import noise as noise
from . import sdl as sdl
from . import svr as svr
from .api import denoise as denoise
from .api import restore as restore
from .errors import InputError as InputError
from .images.picture import LossWarning as LossWarning
from .images.reading import read_image as read_image
from .images.writing import write_image as write_image
from .leaves.synthesis import dead_leaves as dead_leaves
from .measure import estimate_scaling as estimate_scaling
from .measure import estimate_sigma as estimate_sigma
from .metrics import psnr as psnr
from .metrics import rmse as rmse
from .metrics import ssim as ssim
from .transforms.steerable import steerable_pyramid as steerable_pyramid

__version__: str
