"""The table of methods, from which forms, the API and the pages follow. It is cheap to import."""

import importlib
from dataclasses import dataclass
from types import ModuleType

COMPOSITIONS = {
    "add": "Add: the sum of the words’ vectors",
    "fulladd": "FullAdd: a trained linear map",
    "matrix": "Matrix: a trained non-linear map",
    "paraphrase": "Paraphrase: English compounds turned round (needs the encoder)",
}
# Off in a project until a manager switches them on.
TOOLS = {
    "probing": "Probing: literal or idiomatic in this sentence, and similar questions",
    "relations": "Relations between the words of a noun compound",
    "transfer": "Rankers from projects in other languages",
    "typing": "Typing pauses from keystroke logs",
}


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    path: str  # of a module with the two functions that `interface` describes
    tool: str = ""  # the key in TOOLS that it needs
    of_run: bool = False  # whether it studies a run, replacing any earlier study of that run
    needs_encoder: bool = False

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"annotation.learning.{self.path}")


METHODS = {
    each.name: each
    for each in [
        Method("meaning", "Meaning", "meaning.compositionality", of_run=True),
        Method("translations", "Parallel corpus", "bilingual.translations"),
        Method("probing", "Probe", "meaning.probing", "probing", needs_encoder=True),
        Method("relations", "Relations", "meaning.relations", "relations", needs_encoder=True),
        Method("pauses", "Typing pauses", "keystrokes.cohesion", "typing", of_run=True),
    ]
}
