/**
 * Learning what became of an attempt: recording its outcome, resending, looking up and sweeping lapsed leases. Also the
 * webhooks that tell of what needs a person.
 */
package dev.semel.reconcile;
