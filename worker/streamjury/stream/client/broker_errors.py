"""What Kafka refused, in words that say what to do."""

import ssl

from aiokafka import errors

from streamjury.errors import StreamjuryError

_GUARDED: dict[type, str] = {
    errors.TopicAuthorizationFailedError: "the topic",
    errors.GroupAuthorizationFailedError: "the group",
    errors.TransactionalIdAuthorizationFailed: "the transactional id",
    # What a producer is told when it asks for its id.
    errors.ClusterAuthorizationFailedError: "writing to any topic",
}
# aiokafka has no name for INVALID_RECORD, and its words for a refused commit point to settings
# that streamjury does not have.
_REWORDED: dict[type, str] = {
    errors.UnknownError: (
        "an error with no name, as when a compacted topic gets a record with no key"
    ),
    errors.CommitFailedError: "the group is rebalancing, or has moved on without this worker",
}


class BrokerError(StreamjuryError):
    """Kafka refused something, and trying again will not help."""


class Unreachable(BrokerError):
    """No broker answers just now."""


class Denied(BrokerError):
    """The login, a certificate or the protocol is wrong, or a permission is missing."""


def refusal(words: str, error: BaseException) -> BrokerError:
    kind = Denied if type(_cause(error)) in _GUARDED else BrokerError
    return kind(f"{words}: {describe(error)}.")


def describe(error: BaseException) -> str:
    error = _cause(error)
    if guarded := _GUARDED.get(type(error)):
        names = [", ".join(sorted(it)) if isinstance(it, set) else str(it) for it in error.args]
        what = " ".join([guarded, *names])
        return f"this user lacks a permission for {what} (docs/security.md lists the ACLs)"
    return _REWORDED.get(type(error)) or str(error) or type(error).__name__


def certificate_fault(error: BaseException | None) -> str | None:
    """Why a server's certificate was not trusted, if that is what lies behind an error."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return error.verify_message.rstrip(".")
    return certificate_fault(error.__cause__ or error.__context__) if error else None


def _cause(error: BaseException) -> BaseException:
    """aiokafka's producer wraps what it did not expect."""
    return error.__cause__ or error if type(error) is errors.KafkaError else error
