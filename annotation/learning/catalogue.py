"""The table of methods, from which forms, the API and the pages follow. It is cheap to import."""

import importlib
from dataclasses import dataclass
from types import ModuleType

COMPOSITIONS = {
    "add": "Add: the sum of the words’ vectors",
    "fulladd": "FullAdd: a trained linear map",
    "matrix": "Matrix: a trained non-linear map",
    "paraphrase": "Paraphrase: English noun compounds, reworded",
}
# Off in a project until a manager switches them on.
TOOLS = {
    "probing": "Probing: literal or idiomatic in this sentence, and similar questions",
    "relations": "Relations between the words of a noun compound",
    "transfer": "Rankers from projects in other languages",
    "typing": "Typing pauses from keystroke logs",
}
# The title and explanation of each column that can be added to a run.
COLUMNS = {
    "learned": ("Learned", "The ranker’s probability that the candidate is admitted."),
    "compositionality": (
        "Compositionality",
        "Whether it means what its words mean. Low suggests an idiom.",
    ),
    **{
        f"compositionality_{n}": (f"Word {n} literal", f"How far word {n} keeps its own meaning.")
        for n in range(1, 5)
    },
    "cohesion": ("Typing cohesion", "Above 0, it is typed faster than its words would predict."),
    "pause_contrast": ("Pause contrast", "How much longer typists pause before it than inside it."),
}


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    path: str  # of a module with the two functions that `interface` describes
    tool: str = ""  # the key in TOOLS that it needs
    of_run: bool = False  # whether it studies a run, replacing any earlier study of that run
    needs_encoder: bool = False
    files: tuple[str, ...] = ()  # the roles of its uploads; the first is required
    options: tuple[str, ...] = ()

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"annotation.learning.{self.path}")


METHODS = {
    each.name: each
    for each in [
        Method(
            "meaning",
            "Meaning",
            "meaning.compositionality",
            of_run=True,
            options=("composition", "use_encoder"),
        ),
        Method(
            "translations",
            "Parallel corpus",
            "bilingual.translations",
            files=("source", "target", "alignments"),
            options=("target_language",),
        ),
        Method(
            "probing",
            "Probe",
            "meaning.probing",
            "probing",
            needs_encoder=True,
            files=("examples", "test"),
            options=("question",),
        ),
        Method(
            "relations",
            "Relations",
            "meaning.relations",
            "relations",
            needs_encoder=True,
            files=("examples", "test"),
        ),
        Method("pauses", "Typing pauses", "keystrokes.cohesion", "typing", of_run=True),
    ]
}
