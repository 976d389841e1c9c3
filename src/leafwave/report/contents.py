"""What the rule files put on the page and in the write-up."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import yaml


@dataclass(frozen=True)
class Exhibit:
    """`file` is what the page shows: a picture, or the JSON of some tables.

    `outputs` are the exhibit's own files, and `data` the tables that it was drawn from. A caption's
    first line is its title. `describes_images` adds how each image was converted, scaled and
    cropped. One that `pictures_images` of the config is kept out of the write-up, which is
    published.
    """

    stem: str
    caption: str
    file: str
    outputs: list[str]
    data: list[str] = field(default_factory=list)
    findings: str | None = None
    describes_images: bool = False
    pictures_images: bool = False

    @property
    def anchor(self) -> str:
        return self.stem.replace("/", "-")

    @property
    def title(self) -> str:
        return self.caption.partition("\n")[0]

    @property
    def description(self) -> str:
        return self.caption.partition("\n")[2].strip()

    @property
    def is_picture(self) -> bool:
        return self.file.endswith(".png")

    @property
    def downloads(self) -> list[str]:
        return [file for file in (*self.outputs, *self.data) if not file.endswith(".json")]

    @property
    def files(self) -> list[str]:
        return [self.file, *self.downloads, *filter(None, [self.findings])]


@dataclass(frozen=True)
class Topic:
    """One question of a chapter. Its prose is Markdown.

    `claims` are patterns of ids, and `exhibits` patterns of stems. Each of `found` is a Jinja
    sentence, filled from the verdicts. `why` explains claims, by their pattern, if they fail.
    """

    question: str = ""
    says: str = ""
    found: list[str] = field(default_factory=list)
    why: dict[str, str] = field(default_factory=dict)
    method: str = ""
    claims: list[str] = field(default_factory=list)
    exhibits: list[str] = field(default_factory=list)


@dataclass
class Chapter:
    """A part of the page. With a `picture`, which is an exhibit's stem, it is summed up first.

    A paper's also names the files of its verdicts, of their evidence, and of its notes.
    """

    heading: str
    headline: str = ""
    citation: str = ""
    idea: str = ""
    picture: str = ""
    fitted: str = ""
    topics: list[Topic] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    claims: str = ""
    evidence: str = ""
    sensitivity: str = ""
    notes: str = ""

    @classmethod
    def read(cls, story: Path, **files: str) -> Self:
        prose = yaml.safe_load(story.read_bytes())
        topics = [Topic(**topic) for topic in prose.pop("topics", [])]
        return cls(**prose | files, topics=topics)

    @property
    def outputs(self) -> list[str]:
        return [file for exhibit in self.exhibits for file in exhibit.outputs]

    @property
    def files(self) -> list[str]:
        """All that its part of the page is made from."""
        shown = [file for exhibit in self.exhibits for file in exhibit.files]
        return [*shown, *filter(None, [self.evidence, self.notes])]
