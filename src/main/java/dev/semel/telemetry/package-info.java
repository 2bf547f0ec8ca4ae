/** Meters, one log line per decision, and the notifications' signature. Nothing here is given a request's content. */
package dev.semel.telemetry;
