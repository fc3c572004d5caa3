"""Proposing changes to documents and cells, and new documents. A child process drafts them.

It is slow to import, so it is imported only when such a file turns up.
"""

from dataclasses import replace

from sfiles.access.gate import Checked
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.submitting import Proposals
from sfiles.base.display import one_line, shortened
from sfiles.base.isolated import run_isolated
from sfiles.base.refusal import Refusal
from sfiles.changes import document_drafts as drafts
from sfiles.changes.proposal import Proposal
from sfiles.changes.versions import Passage, Version
from sfiles.documents.writing.entries import entries_in

_SECONDS = 25.0  # a plain tool makes two calls, and LM Studio waits 60 s
_MOST_TOLD = 6


def shown_text(version: Version) -> str:
    return run_isolated(_SECONDS, drafts.shown_text, version) if version.data else ""


def edit_document(call: Call, proposals: Proposals, version: Version, passage: Passage) -> Reply:
    file = version.file
    if not version.data:
        if passage.old:
            raise Refusal(f"{file} is empty.", 'Send old_text="".')
        draft = run_isolated(_SECONDS, drafts.draft_new, file.path, passage.new, is_empty_now=True)
        return _submit(call, proposals, replace(draft, parents=version.parents))
    versions = [version]
    # The model reads the file without its waiting changes, and may mean to replace one of them.
    if version.parents and (on_disk := proposals.staging.after([]).read(file.path)):
        versions.append(Version(file, on_disk))
    draft = run_isolated(_SECONDS, drafts.draft_passage, versions, passage)
    return _submit(call, proposals, draft)


def change_cells(call: Call, proposals: Proposals, version: Version, cells: str) -> Reply:
    if not version.has_cells:
        raise Refusal(
            f"{version.file} is not a workbook or a CSV file.", "Call propose_edit instead."
        )
    draft = run_isolated(_SECONDS, drafts.draft_cells, version, entries_in(cells))
    return _submit(call, proposals, draft)


def new_document(call: Call, proposals: Proposals, file: Checked, text: str) -> Reply:
    return _submit(call, proposals, run_isolated(_SECONDS, drafts.draft_new, file.path, text))


def _submit(call: Call, proposals: Proposals, draft: Proposal) -> Reply:
    """The reply names the cells, so that the model can tell if they are the ones that it meant."""
    told = [_told(*row) for row in draft.change.new_values[:_MOST_TOLD]]
    return proposals.submit(call, draft, "\n".join(told))


def _told(*row: str) -> str:
    address, row_heading, column, old, new = (shortened(one_line(text), 60) for text in row)
    label = f"{address} ({f'{row_heading} {column}'.strip()})".removesuffix(" ()")
    return f"{label}: {old or 'empty'} becomes {new or 'empty'}."
