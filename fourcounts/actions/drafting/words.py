"""What people call their columns, and how they say "no answer"."""

import re

from fourcounts.base.text import column_key, fold


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


IDS = ("item_id", "id")  # the first that a file has is its id
SCORES = _set("score y_score y_prob y_proba prob proba probability pred_score pred_prob")
CONFIDENCES = _set("confidence conf certainty")
WEIGHTS = _set("weight sample_weight sampling_weight")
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
_LIKELY_TRUTH = _set("label class category target actual expected verified human reference ref y")
_PREDICTION = re.compile(
    r"y?pred(s|icted|ictions?)?|y?hat|output|response|guess|model|llm|ai|judge|classifier|prompt"
    r"|baseline|candidate|(chat)?gpt|claude|gemini|llama|mistral|qwen|(ro)?berta?"
)
_PERSON = _set("annotator rater reviewer human labeler labeller coder expert")
_ID = _set("id uid uuid guid key")
_COUNTER = _set("unnamed index idx row")
_UNIT = _set(
    "id cluster group unit customer user account patient document doc conversation session thread "
    "incident author speaker site subject case"
)
_YES = _set("1 true yes y t positive pos")
_NO = _set("0 -1 false no n f negative neg")


def _tokens(key: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", key))


def truth_rank(key: str) -> int:
    """2 for a name that can only mean the right answer, 1 for one that often does, else 0."""
    tokens = _tokens(key)
    if not tokens <= _FILLER | _SURE_TRUTH | _LIKELY_TRUTH | {"correct"}:
        return 0
    return 2 if tokens & _SURE_TRUTH else int(bool(tokens & _LIKELY_TRUTH))


def names_prediction(key: str) -> bool:
    tokens = _tokens(key)
    is_about_one = tokens & {"correct", "ok", "match", "error", "agrees", "is", "id", "version"}
    return not is_about_one and any(map(_PREDICTION.fullmatch, tokens))


def names_person(key: str) -> bool:
    return bool(_tokens(key) & _PERSON)


def names_id(key: str) -> bool:
    return bool(_tokens(key) & _ID)


def names_counter(key: str) -> bool:
    """Two files' row numbers match whether or not their rows do."""
    return _tokens(key) <= _COUNTER


def names_unit(key: str) -> bool:
    return bool(_tokens(key) & _UNIT)


def plain(text: str) -> str:
    """A label's key, with a spreadsheet's 4.0 taken for 4."""
    return re.sub(r"^(-?[0-9]+)\.0$", r"\1", fold(text))


def are_generic(labels: list[str]) -> bool:
    """Whether any flag or count could hold these labels by chance."""
    return all(key in _YES | _NO or key.isdigit() for key in map(plain, labels))


def evident_positive(labels: list[str]) -> str | None:
    """The first of yes and no, 1 and 0, or spam and not_spam."""
    for one, other in (labels, labels[::-1]) if len(labels) == 2 else ():
        negations = [f"{prefix}_{column_key(one)}" for prefix in ("not", "non", "no")]
        if (plain(one) in _YES and plain(other) in _NO) or column_key(other) in negations:
            return one
    return None
