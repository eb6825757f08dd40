"""Runs inside Triton, and loads an ordinary ONNX model folder."""

import onnxruntime
import triton_python_backend_utils as triton


class TritonPythonModel:
    def initialize(self, args):
        graph = f"{args['model_repository']}/{args['model_version']}/model.onnx"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def execute(self, requests):
        return [self.answer(request) for request in requests]

    def answer(self, request):
        arrays = self.session.run(None, {tensor.name(): tensor.as_numpy() for tensor in request.inputs()})
        named = zip(self.session.get_outputs(), arrays, strict=True)
        return triton.InferenceResponse([triton.Tensor(output.name, array) for output, array in named])
