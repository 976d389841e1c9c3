"""What the rule files put on the page and in the write-up, in the order that they declare it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Exhibit:
    """`file` is a picture, or the JSON of some tables; `outputs` are all that its readers get.

    A caption's first line is its title. `describes_images` adds how each image was converted,
    scaled and cropped.
    """

    stem: str
    caption: str
    file: str
    outputs: list[str]
    findings: str | None = None
    describes_images: bool = False

    @property
    def title(self) -> str:
        return self.caption.partition("\n")[0]

    @property
    def description(self) -> str:
        return self.caption.partition("\n")[2].strip()

    @property
    def files(self) -> list[str]:
        return [self.file, *filter(None, [self.findings])]


@dataclass
class Chapter:
    """A part of the page. A paper's also names the files of its verdicts, and of its write-up."""

    heading: str
    exhibits: list[Exhibit] = field(default_factory=list)
    claims: str | None = None
    sensitivity: str | None = None
    notes: str | None = None

    @property
    def outputs(self) -> list[str]:
        return [file for exhibit in self.exhibits for file in exhibit.outputs]
