import torch

from askrel.rcmodel.compile import Int8Linear


def test_one_huge_token_does_not_blur_the_others(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    torch.manual_seed(0)
    layer, x = torch.nn.Linear(256, 16), torch.nn.functional.gelu(torch.randn(1, 12, 256))
    assert not Int8Linear(layer, x[0].abs()).by_token
    x[0, 0, 0] = 200
    program = torch.onnx.export(Int8Linear(layer, x[0].abs()).eval(), (x,), opset_version=20, verbose=False)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(program.model_proto.SerializeToString(), options)
    [result] = session.run(None, {"x": x.numpy()})
    assert abs(result - layer(x).detach().numpy())[0, 1:].max() < 0.03
