"""Which faults pass when a pipeline starts over from its last commit, and which will not."""

from aiokafka import errors

from streamjury.stream.client.broker_errors import BrokerError, describe

# What a client cannot retry as it is, but a new producer or a new place in the group mends.
PASSING = (
    errors.CommitFailedError,
    errors.InvalidProducerEpoch,
    errors.InvalidProducerIdMapping,
    errors.InvalidTxnState,
    errors.KafkaTimeoutError,
    errors.OutOfOrderSequenceNumber,
    errors.ProducerFenced,
    errors.StaleLeaderEpochCodeError,  # aiokafka's name for NETWORK_EXCEPTION
    errors.UnknownProducerId,
)


class Setback(BrokerError):
    """What is not yet committed has to be read again."""


def passes(error: BaseException | None) -> bool:
    """aiokafka wraps what ends its producer in a bare `KafkaError`, so causes count too."""
    if isinstance(error, (Setback, *PASSING)):
        return True
    return isinstance(error, errors.KafkaError) and (error.retriable or passes(error.__cause__))


def explain(error: BaseException) -> str:
    """aiokafka's own words for a fenced producer point to a setting that a worker does not have."""
    if isinstance(error, errors.ProducerFenced):
        return "another worker has taken over the transaction, or it timed out"
    return describe(error).rstrip(".")
