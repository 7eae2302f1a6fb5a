"""The verifiable random function, on the examples in appendix B.3 of RFC 9381."""

import pytest

from roost.evidence.protocol import vrf

EXAMPLES = [
    (
        "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        "",
        "8657106690b5526245a92b003bb079ccd1a92130477671f6fc01ad16f26f723f26f8a57ccaed74ee"
        "1b190bed1f479d9727d2d0f9b005a6e456a35d4fb0daab1268a1b0db10836d9826a528ca76567805",
        "90cf1df3b703cce59e2a35b925d411164068269d7b2d29f3301c03dd757876ff"
        "66b71dda49d2de59d03450451af026798e8f81cd2e333de5cdf4f3e140fdd8ae",
    ),
    (
        "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
        "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
        "72",
        "f3141cd382dc42909d19ec5110469e4feae18300e94f304590abdced48aed5933bf0864a62558b3e"
        "d7f2fea45c92a465301b3bbf5e3e54ddf2d935be3b67926da3ef39226bbc355bdc9850112c8f4b02",
        "eb4440665d3891d668e7e0fcaf587f1b4bd7fbfe99d0eb2211ccec90496310eb"
        "5e33821bc613efb94db5e5b54c70a848a0bef4553a41befc57663b56373a5031",
    ),
]
ORDER = 2**252 + 27742317777372353535851937790883648493


@pytest.fixture(params=EXAMPLES, ids=["example 16", "example 17"])
def example(request):
    return list(map(bytes.fromhex, request.param))


def test_it_gives_the_standards_proof_and_output(example):
    private_key, key, message, proof, output = example
    assert vrf.prove(private_key, message) == proof
    assert vrf.output_of(key, message, proof) == output


def test_no_other_proof_key_or_message_will_do(example):
    _, key, message, proof, _ = example
    flipped = [proof[:n] + bytes([proof[n] ^ 1]) + proof[n + 1 :] for n in range(len(proof))]
    larger = proof[:48] + (int.from_bytes(proof[48:], "little") + ORDER).to_bytes(32, "little")
    for other in (*flipped, larger, proof[:-1], proof + b"0", b"", bytes(80)):
        assert vrf.output_of(key, message, other) is None
    identity = b"\x01" + bytes(31)
    for other in (identity, bytes(32), b"\xff" * 32, key[:-1], b""):
        assert vrf.output_of(other, message, proof) is None
        assert vrf.output_of(other, message, identity + proof[32:]) is None
    assert vrf.output_of(key, message + b"0", proof) is None
