"""The keys of sources.yaml that choose among what another tool's output holds."""

from fourcounts.settings_file import Section


class ToolOptions(Section):
    pass
