/** The loop that all background work shares, and the rounds that need only the ledger. */
package dev.semel.background;
