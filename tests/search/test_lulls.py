from graphsvc.service.lulls import Lulls


def test_there_is_no_lull_until_the_last_request_has_ended():
    lulls = Lulls()
    assert lulls.wait(0)
    with lulls.request():
        with lulls.request():
            assert not lulls.wait(0)
        assert not lulls.wait(0.03)
    assert lulls.wait(30)
