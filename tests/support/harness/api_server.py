"""A real kube-apiserver with its etcd. It validates and admits objects; there is no node to run them."""

import secrets
import ssl
import subprocess

import httpx
import trustme
import yaml

from harness.backends import Backend
from harness.programs import free_port, program


class Etcd(Backend):
    def prepare(self):
        self.url, peer = f"http://127.0.0.1:{self.port}", f"http://127.0.0.1:{free_port()}"
        return [
            program("etcd"),
            *(f"--data-dir={self.folder}/data", "--unsafe-no-fsync", f"--initial-cluster=default={peer}"),
            *(f"--listen-client-urls={self.url}", f"--advertise-client-urls={self.url}"),
            *(f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"),
        ]

    def answers(self):
        return httpx.get(f"{self.url}/health").is_success


class ApiServer(Backend):
    def __init__(self, etcd):
        self._etcd = etcd

    def prepare(self):
        folder, authority, self._token = self.folder, trustme.CA(), secrets.token_hex(16)
        self._url, certificate = f"https://127.0.0.1:{self.port}", authority.issue_cert("127.0.0.1")
        authority.cert_pem.write_to_path(folder / "ca.pem")
        certificate.cert_chain_pems[0].write_to_path(folder / "chain.pem")
        certificate.private_key_pem.write_to_path(folder / "key.pem")
        (folder / "tokens").write_text(f"{self._token},admin,admin,system:masters\n")
        return [
            program("kube-apiserver"),
            *("--bind-address=127.0.0.1", f"--secure-port={self.port}", f"--etcd-servers={self._etcd.url}"),
            *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
            *(f"--tls-cert-file={folder}/chain.pem", f"--tls-private-key-file={folder}/key.pem"),
            *(f"--token-auth-file={folder}/tokens", "--authorization-mode=RBAC"),
            *(f"--service-account-key-file={folder}/key.pem", f"--service-account-signing-key-file={folder}/key.pem"),
            *(f"--service-account-issuer={self._url}", "--service-cluster-ip-range=10.0.0.0/24"),
            # No controller runs to make each namespace's default account.
            "--disable-admission-plugins=ServiceAccount",
        ]

    def answers(self):
        options = {"verify": ssl.create_default_context(cafile=self.folder / "ca.pem")}
        return httpx.get(
            f"{self._url}/readyz", headers={"Authorization": f"Bearer {self._token}"}, **options
        ).is_success

    def kubectl(self, *arguments, objects=()):
        """A warning fails it, as the pod security level's are."""
        access = [f"--server={self._url}", f"--token={self._token}", f"--certificate-authority={self.folder}/ca.pem"]
        command = [program("kubectl"), *access, "--warnings-as-errors", *map(str, arguments)]
        given = {"input": yaml.safe_dump_all(objects), "env": {"HOME": str(self.folder)}}
        return subprocess.run(command, **given, capture_output=True, text=True, timeout=120)

    def apply(self, objects, *options):
        return self.kubectl("apply", "--server-side", "--validate=strict", *options, "--filename=-", objects=objects)
