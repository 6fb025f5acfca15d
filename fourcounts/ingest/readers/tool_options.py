"""The keys of sources.yaml that choose among what another tool's output holds."""

from typing import Literal

from pydantic import Field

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
    pick_by: Literal["acc", "acc_norm", "acc_bytes"] | None = None
    """The lm-evaluation-harness metric whose rule picks an option, where their picks differ."""
    score_is: Literal["confidence", "positive"] | None = None
    """What `score` means beside `label` in JSON. A Hugging Face pipeline gives `confidence`."""
    from_name: Text | None = None
    """The Label Studio control that holds the label, where there are several."""
    disagreements: Literal["refuse", "majority", "skip"] = "refuse"
    """What to do with a Label Studio reference on which annotators differ."""
    unlabelled: Literal["refuse", "skip"] = "refuse"
    """What to do with a Label Studio reference that nobody labelled."""
