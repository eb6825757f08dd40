"""A moto server on loopback, in place of S3."""

import logging
import os
import secrets
import threading
from contextlib import contextmanager
from unittest.mock import patch

import boto3
from moto.server import create_backend_app
from werkzeug.serving import make_server

from harness.programs import free_port


class S3Server:
    def __init__(self):
        self.port, self._server = free_port(), None

    def start(self):
        # One request at a time: moto checks a write's condition and then writes, where S3 does both at once.
        self._server = make_server("127.0.0.1", self.port, create_backend_app("s3"))
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def new_address(self):
        bucket = f"test-{secrets.token_hex(4)}"
        self.client.create_bucket(Bucket=bucket)
        return f"s3://{bucket}/sketsa/models"

    def overwrite(self, address, key, content):
        bucket, _, prefix = address.removeprefix("s3://").partition("/")
        self.client.put_object(Bucket=bucket, Key=f"{prefix}/{key}", Body=content)


@contextmanager
def s3_server():
    """While it runs, boto3 in this process and its children knows no other endpoint, and no real credentials."""
    server = S3Server()
    variables = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")} | {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": "127.0.0.1",
    }
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with patch.dict(os.environ, variables, clear=True):
        server.start()
        server.client = boto3.Session().client("s3")
        try:
            yield server
        finally:
            server.stop()
