"""The short words for verdicts, reasons and figures, from `content/_words.yaml`."""

from dataclasses import dataclass
from pathlib import Path

from site_builder.project.overrides import layers
from site_builder.project.yaml_nodes import read_yaml


@dataclass(frozen=True)
class Wording:
    labels: dict[str, str]
    # Good, bad or neutral, for the codes that are verdicts.
    tones: dict[str, str]

    def __call__(self, code: object) -> str:
        return self.labels.get(str(code).lower(), str(code).replace("_", " "))


def load_wording(project: Path) -> Wording:
    """The project's words add to the packaged ones, or replace them."""
    labels: dict[str, str] = {}
    tones: dict[str, str] = {}
    for path in layers(project, "content/_words.yaml"):
        for group, entries in read_yaml(path).mapping(("good", "bad", "neutral", "plain")).items():
            labels |= entries.text_mapping()
            tones |= dict.fromkeys(entries.mapping(), group) if group != "plain" else {}
    return Wording(labels, tones)
