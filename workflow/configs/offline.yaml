# The whole study on free images, with no download.
images: [astronaut, camera, coffee]
