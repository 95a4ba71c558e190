#include "jobspec/schema/blocks.hpp"

// Consul's service mesh. A job that uses it is read and printed, but does not run here.
namespace jobspec {
namespace rows {
namespace {

constexpr std::array mesh_gateway_fields{text("mode", "Mode")};
constexpr BlockType mesh_gateway_block{"mesh_gateway", mesh_gateway_fields};

constexpr std::array upstreams_fields{
    text("destination_name", "DestinationName"),
    text("destination_namespace", "DestinationNamespace"),
    text("destination_peer", "DestinationPeer"),
    text("destination_partition", "DestinationPartition"),
    text("destination_type", "DestinationType"),
    integer("local_bind_port", "LocalBindPort"),
    text("datacenter", "Datacenter"),
    text("local_bind_address", "LocalBindAddress"),
    text("local_bind_socket_path", "LocalBindSocketPath"),
    text("local_bind_socket_mode", "LocalBindSocketMode"),
    block("mesh_gateway", "MeshGateway", mesh_gateway_block),
    free_form("config", "Config"),
};
constexpr BlockType upstreams_block{"upstreams", upstreams_fields};

constexpr std::array expose_path_fields{
    text("path", "Path"),
    text("protocol", "Protocol"),
    integer("local_path_port", "LocalPathPort"),
    text("listener_port", "ListenerPort"),
};
constexpr BlockType expose_path_block{"path", expose_path_fields};

constexpr std::array expose_fields{blocks("path", "Paths", expose_path_block), server("Path")};
constexpr BlockType expose_block{"expose", expose_fields};

constexpr std::array transparent_proxy_fields{
    text("uid", "UID"),
    integer("outbound_port", "OutboundPort"),
    texts("exclude_inbound_ports", "ExcludeInboundPorts"),
    typed(Type::integers, "exclude_outbound_ports", "ExcludeOutboundPorts", {}),
    texts("exclude_outbound_cidrs", "ExcludeOutboundCIDRs"),
    texts("exclude_uids", "ExcludeUIDs"),
    boolean("no_dns", "NoDNS"),
};
constexpr BlockType transparent_proxy_block{"transparent_proxy", transparent_proxy_fields};

constexpr std::array sidecar_proxy_fields{
    text("local_service_address", "LocalServiceAddress"),
    integer("local_service_port", "LocalServicePort"),
    block("expose", "Expose", expose_block),
    server("ExposeConfig"),
    blocks("upstreams", "Upstreams", upstreams_block),
    block("transparent_proxy", "TransparentProxy", transparent_proxy_block),
    free_form("config", "Config"),
};
constexpr BlockType sidecar_proxy_block{"proxy", sidecar_proxy_fields};

constexpr std::array sidecar_service_fields{
    texts("tags", "Tags"),
    text("port", "Port"),
    block("proxy", "Proxy", sidecar_proxy_block),
    boolean("disable_default_tcp_check", "DisableDefaultTCPCheck"),
    text_map("meta", "Meta"),
};
constexpr BlockType sidecar_service_block{"sidecar_service", sidecar_service_fields};

constexpr std::array sidecar_task_fields{
    text("name", "Name"),
    text("driver", "Driver"),
    text("user", "User"),
    free_form("config", "Config"),
    text_map("env", "Env"),
    block("resources", "Resources", resources_block),
    text_map("meta", "Meta"),
    duration("kill_timeout", "KillTimeout").nullable(),
    block("logs", "LogConfig", logs_block),
    duration("shutdown_delay", "ShutdownDelay").nullable(),
    text("kill_signal", "KillSignal"),
    blocks("volume_mount", "VolumeMounts", volume_mount_block),
    blocks("identity", "Identities", identity_block),
};
constexpr BlockType sidecar_task_block{"sidecar_task", sidecar_task_fields};

constexpr std::array bind_address_fields{
    label("Name"),
    text("address", "Address"),
    integer("port", "Port"),
};
constexpr BlockType bind_address_block{"envoy_gateway_bind_addresses", bind_address_fields};

constexpr std::array gateway_proxy_fields{
    duration("connect_timeout", "ConnectTimeout").nullable(),
    boolean("envoy_gateway_bind_tagged_addresses", "EnvoyGatewayBindTaggedAddresses"),
    keyed_blocks("envoy_gateway_bind_addresses", "EnvoyGatewayBindAddresses", bind_address_block),
    boolean("envoy_gateway_no_default_bind", "EnvoyGatewayNoDefaultBind"),
    text("envoy_dns_discovery_type", "EnvoyDNSDiscoveryType"),
    free_form("config", "Config"),
};
constexpr BlockType gateway_proxy_block{"proxy", gateway_proxy_fields};

constexpr std::array sds_fields{
    text("cluster_name", "ClusterName"),
    text("cert_resource", "CertResource"),
};
constexpr BlockType sds_block{"sds", sds_fields};

constexpr std::array tls_fields{
    boolean("enabled", "Enabled"),
    text("tls_min_version", "TLSMinVersion"),
    text("tls_max_version", "TLSMaxVersion"),
    texts("cipher_suites", "CipherSuites"),
    block("sds", "SDS", sds_block),
};
constexpr BlockType tls_block{"tls", tls_fields};

constexpr std::array header_change_fields{
    text_map("add", "Add"),
    text_map("set", "Set"),
    texts("remove", "Remove"),
};
constexpr BlockType header_change_block{"headers", header_change_fields};

constexpr std::array ingress_service_fields{
    text("name", "Name"),
    texts("hosts", "Hosts"),
    block("tls", "TLS", tls_block),
    block("request_headers", "RequestHeaders", header_change_block),
    block("response_headers", "ResponseHeaders", header_change_block),
    integer("max_connections", "MaxConnections").nullable(),
    integer("max_pending_requests", "MaxPendingRequests").nullable(),
    integer("max_concurrent_requests", "MaxConcurrentRequests").nullable(),
};
constexpr BlockType ingress_service_block{"service", ingress_service_fields};

constexpr std::array listener_fields{
    integer("port", "Port"),
    text("protocol", "Protocol"),
    blocks("service", "Services", ingress_service_block),
};
constexpr BlockType listener_block{"listener", listener_fields};

constexpr std::array ingress_fields{
    block("tls", "TLS", tls_block),
    blocks("listener", "Listeners", listener_block),
};
constexpr BlockType ingress_block{"ingress", ingress_fields};

constexpr std::array linked_service_fields{
    text("name", "Name"),        text("ca_file", "CAFile"), text("cert_file", "CertFile"),
    text("key_file", "KeyFile"), text("sni", "SNI"),
};
constexpr BlockType linked_service_block{"service", linked_service_fields};

constexpr std::array terminating_fields{blocks("service", "Services", linked_service_block)};
constexpr BlockType terminating_block{"terminating", terminating_fields};

constexpr BlockType mesh_block{"mesh", {}};

constexpr std::array gateway_fields{
    block("proxy", "Proxy", gateway_proxy_block),
    block("ingress", "Ingress", ingress_block),
    block("terminating", "Terminating", terminating_block),
    block("mesh", "Mesh", mesh_block),
};
constexpr BlockType gateway_block{"gateway", gateway_fields};

constexpr std::array connect_fields{
    boolean("native", "Native"),
    block("gateway", "Gateway", gateway_block),
    block("sidecar_service", "SidecarService", sidecar_service_block),
    block("sidecar_task", "SidecarTask", sidecar_task_block),
};

}  // namespace
}  // namespace rows

constexpr BlockType connect_block{"connect", rows::connect_fields};

}  // namespace jobspec
