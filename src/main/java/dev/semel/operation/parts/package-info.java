/** The parts of an operation's record, as plain values. */
package dev.semel.operation.parts;
