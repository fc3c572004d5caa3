"""What a loaded model's context allows, and what the user should change about it."""

from sfiles.lmstudio.api import LoadedModel

_LEAST_CONTEXT = 4096
_ROOMY_CONTEXT = 8192
_TOKENS_TAKEN = 1700  # by the tool list, the prompt, a question and its answer
_REPLIES = 3
_CHARS_A_TOKEN = 2  # Prose has about four, but line numbers, figures and JSON's escapes cost more.
_SHORTEST_REPLY, _USUAL_REPLY, _LONGEST_REPLY = 500, 8000, 24_000


def reply_chars(model: LoadedModel) -> int:
    """Three replies fit in a small context. A large one leaves room for many more."""
    fitting = (model.context - _TOKENS_TAKEN) * _CHARS_A_TOKEN // _REPLIES
    generous = min(max(_USUAL_REPLY, model.context // 3), _LONGEST_REPLY)
    return max(_SHORTEST_REPLY, round(min(fitting, generous), -2))


def is_small(model: LoadedModel | None) -> bool:
    return model is not None and model.context < _ROOMY_CONTEXT


def advice(model: LoadedModel) -> list[str]:
    """Sentences for the user, each with a fault and its mend."""
    sentences = []
    if is_small(model):
        verdict = "small: only short jobs fit"
        if model.context < _LEAST_CONTEXT:
            verdict = "too small: the tools alone nearly fill it"
        sentences.append(
            f"A context of {model.context:,} tokens is {verdict}. In LM Studio, load the model"
            f" again with a Context Length of {_ROOMY_CONTEXT:,} or more."
        )
    if model.knows_tools is False:
        sentences.append(
            f"{model.name} is not trained for tools, so it may only talk about the job. In"
            " LM Studio, load a model with the hammer badge for tool use."
        )
    return sentences
