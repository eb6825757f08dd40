import pytest


@pytest.fixture
def studio(caller):
    return caller.client.studio
