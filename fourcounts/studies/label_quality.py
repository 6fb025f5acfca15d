"""Agreement, suspect labels, and whether the difficulty groups are real."""

from fourcounts.studies import agreement, difficulty, suspects
from fourcounts.studies.study import Study

STUDIES = (
    Study(
        "difficulty_validation",
        "Whether the models score lower on the harder groups.",
        ("difficulty_validation",),
        difficulty.inputs,
        difficulty.compute,
    ),
    Study(
        "agreement",
        "How far the annotators agree, and the items on which they do not.",
        ("agreement", "contested_items"),
        agreement.inputs,
        agreement.compute,
        reads_scores=False,
    ),
    Study(
        suspects.NAME,
        "The reference labels that the models or the annotators put in doubt.",
        (suspects.NAME,),
        suspects.inputs,
        suspects.compute,
    ),
)
