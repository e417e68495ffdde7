"""Running a sentence-transformers model on onnxruntime, as an encoder or as a teacher."""
