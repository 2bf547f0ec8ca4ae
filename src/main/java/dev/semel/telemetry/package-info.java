/** Meters, spans, and one log line for each decision. Nothing here is given a request's content. */
package dev.semel.telemetry;
