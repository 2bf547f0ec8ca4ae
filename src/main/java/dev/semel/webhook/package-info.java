/** Tells people of operations that need them, and of what became of those. */
package dev.semel.webhook;
