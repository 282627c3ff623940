"""What the figures mean, in plain words."""

from workspace.wording import gettext as _

PROVISIONAL_BELOW = 30
PROVISIONAL = (
    f"Provisional: with fewer than {PROVISIONAL_BELOW} shared items it can still swing widely."
)
NO_OVERLAP = "no overlap"
ONE_LABEL = "one label only"
CONSTANT = (
    "One of the two gave the same label every time, which makes kappa 0 whatever they agree on."
)

REASONS = {
    NO_OVERLAP: "No item has been judged by two people yet, so there is nothing to compare.",
    ONE_LABEL: "Everyone gave the same label to every shared item. Chance alone would agree just "
    "as well, so agreement beyond chance cannot be measured.",
}
# Landis and Koch (1977): the upper end of each band.
BANDS = {
    "none": (-0.01, "The annotators agree less often than chance would."),
    "slight": (0.20, "Barely above chance: the annotators are answering different questions."),
    "fair": (0.40, "The labels are not yet reproducible. Go through the disagreements together."),
    "moderate": (0.60, "There is common ground, but the guidelines leave many cases open."),
    "substantial": (0.80, "The labels are mostly reproducible. Many studies ask for 0.70 or more."),
    "almost perfect": (1.0, "Another team with these guidelines should get much the same labels."),
}
# For two annotators and for more; then the same where the labels form a scale.
HEADLINES = (
    ("Cohen’s κ", "Krippendorff’s α"),
    ("Cohen’s κ, linear weights", "Krippendorff’s α, ordinal"),
)
FIGURES = {
    "observed_agreement": ("Observed agreement", "How often two answers on an item are the same."),
    "fleiss_kappa": ("Fleiss’ κ", "Agreement beyond chance for the whole team."),
    "krippendorff_alpha": (
        "Krippendorff’s α",
        "Agreement beyond chance, allowing for missing answers.",
    ),
    "krippendorff_alpha_ordinal": ("Ordinal α", "Counts a near miss on the scale as less wrong."),
    "krippendorff_alpha_interval": ("Interval α", "Weighs a miss by its squared distance."),
    "krippendorff_alpha_ratio": ("Ratio α", "Weighs a miss relative to the size of the values."),
    "gwet_ac1": (
        "Gwet’s AC1",
        "Stays high when one label dominates; read it beside the rare label.",
    ),
}


def band(value: float | None, items: int) -> str | None:
    if value is None or items < PROVISIONAL_BELOW:
        return None
    return next(name for name, (top, _meaning) in BANDS.items() if round(value, 2) <= top)


def meaning(value: float | None, items: int, reason: str | None) -> str:
    if reason:
        return REASONS[reason]
    name = band(value, items)
    return BANDS[name][1] if name else PROVISIONAL


def figure(value: float | None, places: int = 2) -> str:
    return _("undefined") if value is None else f"{value:z.{places}f}"
