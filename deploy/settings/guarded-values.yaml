# The chart's values that an upgrade must not forget: the default of each, and what falling back to it would do.
externalRedis.url: {default: "", otherwise: Semel would start an empty ledger and send old writes again}
settings.SEMEL_NAMESPACE: {default: default, otherwise: Semel would start an empty ledger and send old writes again}
externalRedis.replicas: {default: "0", otherwise: a failover could lose the record of a write that was sent}
secret.name: {default: semel, otherwise: Semel could get another ledger key and Redis password}
injection.label: {default: semel.dev/inject, otherwise: new pods in the namespaces with that label would be unprotected}
egress.mode: {default: none, otherwise: clients that ignore the proxy would be unprotected}
redis.maxmemory: {default: 512mb, otherwise: Redis might no longer hold its records}
