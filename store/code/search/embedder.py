"""Runs a small ONNX sentence model. Its libraries are an optional extra, so only this module imports them."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from store.errors import SidecarError

MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
"""In order of preference: the quantised form is a quarter of the size and about twice as quick."""
MAX_TOKENS = 96

Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, model: str, *, download: bool) -> None:
        """Loads the model. `model` is a folder, or a name on Hugging Face. Only the background build may download."""
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError as error:
            raise SidecarError(
                "embedding_model is set, but the extra is not installed. Install session-sidecar[semantic]."
            ) from error
        tokenizer_file, model_file = (_locate(model, names, download) for names in (["tokenizer.json"], MODEL_FILES))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores are the user's.
        options.enable_cpu_mem_arena = False
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer_file).compile()
            self._session = onnxruntime.InferenceSession(model_file, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Both libraries raise plain exceptions.
            raise SidecarError(f"The model {model} cannot be loaded ({error}). Mend embedding_model.") from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Returns one unit vector for each text: the mean over its tokens."""
        rows = [self._ids(text) for text in texts]
        ids, mask = np.zeros((2, len(rows), max(map(len, rows))), dtype=np.int64)
        for position, row in enumerate(rows):
            ids[position, : len(row)], mask[position, : len(row)] = row, 1
        given: dict[str, Any] = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {each.name: given[each.name] for each in self._session.get_inputs()})[0]
        summed = (tokens * mask[:, :, None]).sum(axis=1)
        vectors: Vectors = (summed / np.linalg.norm(summed, axis=1, keepdims=True)).astype(np.float32)
        return vectors

    def _ids(self, text: str) -> list[int]:
        """Returns a text's token ids, without the padding that a tokenizer file may ask for.

        A long text is cut before its closing token.
        """
        encoded = self._tokenizer.encode(text)
        ids = [token for token, real in zip(encoded.ids, encoded.attention_mask, strict=True) if real]
        return ids[: min(len(ids), MAX_TOKENS) - 1] + ids[-1:]


def _locate(model: str, names: Sequence[str], download: bool) -> str:
    folder = os.path.expanduser(model)
    if os.path.isdir(folder) or os.path.isabs(folder):
        paths = (os.path.join(folder, *name.split("/")) for name in names)
        if found := next(filter(os.path.isfile, paths), None):
            return found
        raise SidecarError(f"{folder} holds no {names[-1]}. Point embedding_model at a folder with an ONNX model.")
    from huggingface_hub import hf_hub_download

    failure: Exception | None = None
    for cached_only in (True, False) if download else (True,):
        for name in names:
            try:
                return str(hf_hub_download(model, name, local_files_only=cached_only))
            except (OSError, ValueError) as error:
                failure = error
    raise SidecarError(
        f"Cannot get {names[-1]} of {model} ({type(failure).__name__}). Check embedding_model and the network, then"
        " run `sidecar index`."
    )
