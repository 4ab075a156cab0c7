package dev.atoll.plan;

import java.time.Duration;

/** What one site query moved. The bytes are those of the values, with a typical allowance for the protocol. */
public record Measurement(long rowsSent, long bytesSent, long rowsReceived, long bytesReceived, Duration time) {}
