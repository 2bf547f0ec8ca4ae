- {op: test, path: /spec/template/spec/initContainers/0/name, value: semel-egress}
- {op: test, path: /spec/template/spec/initContainers/1/name, value: semel}
- op: add
  path: /spec/template/spec/initContainers/1/args/-
  value: --redirected-ports=80:7413,443:7414
# The egress chain still sees a redirected packet's first interface, so it must know the packet by its new address.
- op: add
  path: /spec/template/spec/initContainers/0/args/-
  value: |
    add chain inet semel redirected { type nat hook output priority -100; policy accept; }
    add rule inet semel redirected oifname "lo" accept
    add rule inet semel redirected meta skuid != 7411 tcp dport 80 redirect to :7413
    add rule inet semel redirected meta skuid != 7411 tcp dport 443 redirect to :7414
    insert rule inet semel egress ip daddr 127.0.0.1 accept
    insert rule inet semel egress ip6 daddr ::1 accept
# A client that ignores the proxy resolves names itself. This adds a rule for each of the pod's name servers to the args.
- op: replace
  path: /spec/template/spec/initContainers/0/command
  value:
    - sh
    - -ec
    - |
      {
        printf '%s\n' "$@"
        awk '$1 == "nameserver" {
          sub(/%.*/, "", $2)
          print "insert rule inet semel egress", ($2 ~ /:/ ? "ip6" : "ip"), "daddr", $2, "meta l4proto { tcp, udp } th dport 53 accept"
        }' /etc/resolv.conf
      } | nft -f -
    - semel-egress
