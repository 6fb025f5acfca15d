"""What people call their columns, and how they say "no answer".

A name is only ever part of the evidence. The other modules weigh it with what the column holds.
"""

import functools
import re
from collections.abc import Iterable

from fourcounts.base.text import column_key, fold, means_no_label


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


IDS = ("item_id", "id")  # the first that a file has is its id
WEIGHTS = _set("weight sample_weight sampling_weight")
TEXTS = _set("text input question prompt message sentence title description body content comment")
SPLIT_NAMES = _set("split set subset partition fold data_split dataset")
# Names that help a reader to tell the header from title rows.
HEADERS = _set("item_id id label y_true y_pred gold ground_truth prediction predicted split")

UNANSWERABLE = _set(
    "unanswerable cannot_tell can't_tell can’t_tell cant_tell cannot_determine not_sure unsure "
    "unclear undecidable ?"
)
PERHAPS_UNANSWERABLE = _set("unknown ambiguous uncertain undetermined n/a skip")
ABSTAIN = (
    UNANSWERABLE
    | PERHAPS_UNANSWERABLE
    | _set("abstain abstained no_answer idk don't_know i_don't_know")
)

_FILLER = _set("label labels class category answer y value ground standard final")
_SURE_TRUTH = _set("gold golden truth true gt groundtruth ytrue")
_LIKELY_TRUTH = _set("target actual expected verified human reference ref y")
_EITHER_SIDE = _set("label labels class category")  # as often a model's word as the references'
_REPLY = _set("output response")  # a model's reply, or the outcome that it is to predict
_PREDICTION = re.compile(r"y?pred(s|ict(s|ed|ions?)?)?|y?hat|guess")
_MODEL = re.compile(
    r"model|llm|ai|judge|classifier|prompt|baseline|candidate|(chat)?gpt|claude|gemini|llama"
    r"|mistral|qwen|(ro)?berta?"
)
_LIKE_A_MODEL = re.compile(
    r"\d+|[a-z]|[b-df-hj-np-tv-xz]+|old|new|ours|\w*(net|boost(ing)?|forest|regression|tree|bayes)"
)
_VERDICT = _set("correct incorrect ok match matches error wrong agrees hit")
_SCORE = _set("score scores prob probs proba probability probabilities p logit logits")
_CONFIDENCE = _set("confidence conf certainty")
_PERSON = _set("annotator rater reviewer human labeler labeller coder expert")
_ID = _set("id uid uuid guid key")
_COUNTER = _set("unnamed index idx row")
_UNIT = _set(
    "id cluster group unit customer user account patient document doc conversation session thread "
    "incident author speaker site subject case"
)
_YES = _set("1 true yes y t positive pos")
_NO = _set("0 -1 false no n f negative neg")


def pieces(text: str) -> tuple[str, ...]:
    """The words and numbers in a name or a label: `.pred_yes`, `P(cat)` and `p0` have two each."""
    return tuple(re.findall(r"[^\W\d_]+|(?:(?<![^\W_])-)?\d+", plain(text)))


def tokens(key: str) -> set[str]:
    """The words of a name. `predictedLabel` has lost its capital, and is still two."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z]{4})(label|class)\b", r" \1", key)))


def truth_rank(key: str) -> int:
    """2 for a name that can only mean the right answer, 1 for one that often does, else 0."""
    found = tokens(key)
    if not found <= _FILLER | _SURE_TRUTH | _LIKELY_TRUTH | {"correct"}:
        return 0
    is_likely = found & (_LIKELY_TRUTH | _EITHER_SIDE) or {"correct"} < found
    return 2 if found & _SURE_TRUTH else int(bool(is_likely))


def hints_at_truth(key: str) -> bool:
    """As `true_species` does, and `gold_member` too."""
    return bool(tokens(key) & (_SURE_TRUTH | _LIKELY_TRUTH - {"y"}))


def names_either_side(key: str) -> bool:
    return tokens(key) <= _EITHER_SIDE


def names_model(key: str) -> bool:
    """Whether the name alone rules out that these are the right answers."""
    found = tokens(key)
    is_about_one = found & (_VERDICT | {"is", "id", "version"})
    return not is_about_one and any(_PREDICTION.fullmatch(t) or _MODEL.fullmatch(t) for t in found)


def names_prediction(key: str) -> bool:
    """Whether the name points to a model's answers, once the right answers are known."""
    found = tokens(key)
    return names_model(key) or bool(found & _REPLY and not found & (_VERDICT | _ID))


def hints_at_model(key: str) -> bool:
    """People name a model by a version, an initial or an abbreviation: `v2`, `b`, `svm`."""
    is_other = truth_rank(key) or names_person(key) or names_flag(key) or names_id(key)
    return not is_other and any(map(_LIKE_A_MODEL.fullmatch, pieces(key)))


def names_verdict(key: str) -> bool:
    return bool(tokens(key) & _VERDICT) and not truth_rank(key)


def names_flag(key: str) -> bool:
    return names_verdict(key) or bool(tokens(key) & {"is", "has", "was"})


def names_score(key: str) -> bool:
    return bool(tokens(key) & _SCORE)


def names_confidence(key: str) -> bool:
    return bool(tokens(key) & _CONFIDENCE)


def own_pieces(key: str) -> set[str]:
    """What says whose column this is: `lr` in both `lr_pred` and `lr_proba`."""
    common = _SCORE | _CONFIDENCE | _EITHER_SIDE | _REPLY | {"y", "answer", "max", "top", "of"}
    return {piece for piece in pieces(key) if not (piece in common or _PREDICTION.fullmatch(piece))}


def names_person(key: str) -> bool:
    return bool(tokens(key) & _PERSON)


def names_id(key: str) -> bool:
    return bool(tokens(key) & _ID)


def names_counter(key: str) -> bool:
    """Two files' row numbers match whether or not their rows do."""
    return tokens(key) <= _COUNTER


def names_unit(key: str) -> bool:
    return bool(tokens(key) & _UNIT)


@functools.lru_cache(maxsize=1 << 15)
def plain(text: str) -> str:
    """A label's key, with a spreadsheet's 4.0 taken for 4."""
    return re.sub(r"^(-?[0-9]+)\.0$", r"\1", fold(text))


def is_silent(text: str) -> bool:
    """Whether a cell says, in some way, that it has no answer."""
    return column_key(text) in ABSTAIN or means_no_label(text)


def yes_or_no(text: str) -> bool | None:
    """-1 is neither, since some models mean "no" by it and others "an anomaly"."""
    key = plain(text)
    return True if key in _YES else False if key in _NO - {"-1"} else None


def are_generic(labels: Iterable[str]) -> bool:
    """Whether any flag or count could hold these labels by chance."""
    generic = (_YES | _NO) - {"positive", "pos", "negative", "neg"}
    return all(key in generic or key.isdigit() for key in map(plain, labels))


def evident_positive(labels: list[str]) -> str | None:
    """The first of yes and no, 1 and 0, or spam and not_spam."""
    for one, other in (labels, labels[::-1]) if len(labels) == 2 else ():
        negations = [f"{prefix}_{column_key(one)}" for prefix in ("not", "non", "no")]
        if (plain(one) in _YES and plain(other) in _NO) or column_key(other) in negations:
            return one
    return None
