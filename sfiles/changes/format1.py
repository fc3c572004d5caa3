"""Reads a proposal as the first stored format held it. The names here are that format's."""

import json

from sfiles.base.records import load
from sfiles.changes.proposal import Proposal
from sfiles.changes.steps import digest_of_tree


def proposal_from(record: str) -> Proposal:
    """The path moves into the change, and each proposal becomes a task of its own."""
    fields = json.loads(record)
    path, change = fields.pop("path"), fields["change"]
    match change["@"]:
        case "Edit":
            change = {"@": "Edit", "patches": [[path, change | {"@": "Patch"}]]}
        case "Copy":
            change["tops"] = change.pop("sources")
        case "Move":
            change["tops"] = [change["entries"][0]["source"]]
            entries = load(json.dumps(change["entries"]))
            for step in fields["steps"]:
                if step["@"] == "Rename":
                    step["holds"] = digest_of_tree([(e.source, e.content) for e in entries])
    fields |= {"change": change | {"path": path}, "task": fields["number"]}
    proposal: Proposal = load(json.dumps(fields))
    return proposal
