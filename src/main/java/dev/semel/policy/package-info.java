/** Decides, by the configuration, whether a request is passed, refused, observed or protected. */
package dev.semel.policy;
