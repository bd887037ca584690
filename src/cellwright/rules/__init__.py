"""Rule text to frozen values, and back."""

from cellwright.rules.files.folders import rule_folders
from cellwright.rules.files.rule_files import rule_file_text
from cellwright.rules.parsing import parse_rule, read_rule_file, rule_text
from cellwright.rules.rule import Rule
from cellwright.rules.suffix import fitted, split_suffix

__all__ = [
    "Rule",
    "fitted",
    "parse_rule",
    "read_rule_file",
    "rule_file_text",
    "rule_folders",
    "rule_text",
    "split_suffix",
]
