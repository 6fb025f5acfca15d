"""The keys of sources.yaml that choose among what another tool's output holds."""

from typing import Literal

from pydantic import Field, field_validator

from fourcounts.base.settings_file import Section, Text


class ToolOptions(Section):
    id_field: Text | None = None
    """The field with the item's id: a key of Inspect's metadata, promptfoo's vars,
    lm-evaluation-harness's doc or Label Studio's data, or one beside a pipeline's output."""
    choice: int | None = Field(default=None, ge=0)
    """Which reply to take, counting from 0, where one call gave several."""
    keep_cut_off: bool = False
    """Score the text of a reply that reached its token limit, as when the limit is one token."""
    scorer: Text | None = None
    """The Inspect scorer whose answer is the label. `(none)` takes the whole reply."""
    filter: Text | None = None
    """The lm-evaluation-harness filter to read, where the task has several."""
    pick_by: Literal["acc", "acc_norm", "acc_bytes", "acc_mutual_info"] | None = None
    """The lm-evaluation-harness metric whose rule picks an option, where their picks differ."""
    target_labels: list[Text] | None = None
    """The harness task's `doc_to_choice`, where a generating task's targets are positions in it."""
    reply_is: Literal["last_paragraph", "whole"] | None = None
    """Which part of a promptfoo output that starts with `Thinking:` is the reply."""
    other_label: Text | None = None
    """The label that a score below 0.5 means, from a Hugging Face model with one logit."""
    score_is: Literal["confidence", "positive"] | None = None
    """What `score` means beside `label`. A Hugging Face pipeline gives `confidence`."""
    from_name: Text | None = None
    """The Label Studio control that holds the label, where there are several."""
    disagreements: Literal["refuse", "majority", "skip"] = "refuse"
    """What to do with a Label Studio reference on which annotators differ."""
    unlabelled: Literal["refuse", "skip"] = "refuse"
    """What to do with a Label Studio reference that nobody labelled."""

    @field_validator("target_labels", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        """As --set gives it."""
        return value.split(",") if isinstance(value, str) else value
