/** The spans that Semel exports, as collectors receive them. */
package dev.semel.tracing;
