"""The plain tools for whole files. Each hands its call on to the tool that does the work."""

from sfiles.actions.model.call import Call, Forward


def create_file(call: Call, *, file: str, text: str) -> Forward:
    return Forward(call, "propose_new_file", {"path": file, "content": text})


def copy_file(call: Call, *, file: str, new_file: str) -> Forward:
    return Forward(call, "copy_files", {"source": file, "destination": new_file})


def rename_everywhere(call: Call, *, old_name: str, new_name: str, file: str = "") -> Forward:
    sent = {"path": file or ".", "old_text": old_name, "new_text": new_name, "replace_all": True}
    return Forward(call, "propose_edit", sent)
