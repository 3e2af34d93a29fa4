#include "contract/compile_protocol.h"

#include <nlohmann/json.hpp>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& value, const std::optional<T>& options) {
    if (options) value = *options;
  }
  static void from_json(const json& value, std::optional<T>& options) {
    if (!value.is_null()) options = value.get<T>();
  }
};

// A message is one line of JSON, then its payload: the PTX or the code.
namespace anywarp {
namespace vulkan {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FloatTraits, supported, has_preserve_mode, has_nearest_mode,
                                   has_subnormal_mode, has_flush_mode, keeps_subnormals, fuses_fma,
                                   divides_exactly, has_exact_root, adds_to_buffers, adds_to_shared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, subgroup_lanes, warp_lanes, shared_bytes, private_bytes,
                                   push_constant_bytes, has_independent_subgroups, interleaves_subgroups,
                                   interleaves_workgroups, has_shared_views, has_shared_int64_atomics,
                                   has_device_clock, has_subgroup_uniform_flow, fails_to_join_words,
                                   rounds_wrongly, runs_skipped_branches, f16, f32, f64)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Options, target, dynamic_shared_capacity, translates_addresses)

}  // namespace vulkan

namespace gpu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metadata, invocations, pushed_words, reads_record, reports, allocates,
                                   loads_addresses, counts_blocks, scratch_bytes)

}  // namespace gpu

namespace amd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Options, chip, dynamic_shared_capacity, meets_host_memory, resident_blocks,
                                   lists_assembly)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resources, vector_registers, scalar_registers, spilled_vector_registers,
                                   spilled_scalar_registers, lds_bytes, private_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metadata, resources, argument_bytes, assembly_bytes, takes_dynamic_lds,
                                   has_device_atomics)

}  // namespace amd

namespace probes {

// A kernel can have tens of thousands, so they go without the names of their fields.
auto fields_of(auto& site) {
  return std::tie(site.kind, site.file, site.line, site.space, site.bytes, site.alignment, site.vector_bytes,
                  site.displacement, site.count, site.partner, site.is_strong, site.is_for_block,
                  site.releases, site.is_used, site.is_exchange, site.is_async, site.is_aligned,
                  site.is_for_doubles);
}
void to_json(nlohmann::json& value, const Site& site) { value = fields_of(site); }
void from_json(const nlohmann::json& value, Site& site) {
  size_t index = 0;
  std::apply([&](auto&... field) { (value.at(index++).get_to(field), ...); }, fields_of(site));
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, name, space, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, instrumentation, files, sites, objects, may_wait)

}  // namespace probes

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileOptions, kernel, block, may_join_blocks, mode, describe_only,
                                   instrumentation, vulkan, amd)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SlowSpot, cause, file, line, loop_depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ParameterRoles, common_inputs, outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelMetadata, mode, mode_reason, lanes, joined_blocks,
                                   interleaved_blocks, static_shared_bytes, dynamic_shared_offset,
                                   local_bytes, scratch_bytes, flushes_subnormals, variables, slow_spots,
                                   roles, probes, gpu, amd)

namespace {

using nlohmann::json;

struct Message {
  json header;
  std::string_view payload;
};

// Error messages quote the user's input, which need not be UTF-8.
std::string to_line(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

std::string encode(json header, std::string_view payload) {
  header["payload_bytes"] = payload.size();
  return to_line(header).append("\n").append(payload);
}

std::optional<Message> decode(std::string_view bytes) {
  const size_t end = bytes.find('\n');
  if (end == std::string_view::npos) return std::nullopt;
  Message message{json::parse(bytes.substr(0, end), nullptr, false), bytes.substr(end + 1)};
  if (!message.header.is_object() || message.header["payload_bytes"] != message.payload.size()) {
    return std::nullopt;
  }
  return message;
}

}  // namespace

std::string encode_options(const CompileOptions& options) { return to_line(options); }

std::string encode_request(const CompileRequest& request) {
  return encode({{"options", request.options}}, request.ptx);
}

CompileRequest decode_request(std::string_view bytes) {
  const std::optional<Message> message = decode(bytes);
  if (!message) fail(ErrorKind::Internal, "the compile request is damaged");
  return {message->header.at("options").get<CompileOptions>(), message->payload};
}

std::string encode_reply(const CompiledKernel& kernel) {
  return encode({{"metadata", kernel.metadata}}, kernel.code);
}

std::string encode_reply(const Error& error) { return encode({{"error", error.kind()}}, error.what()); }

std::optional<CompiledKernel> decode_reply(std::string_view bytes) {
  const std::optional<Message> message = decode(bytes);
  if (!message) return std::nullopt;
  try {
    const std::string payload(message->payload);
    if (message->header.contains("error")) throw Error(message->header.at("error").get<ErrorKind>(), payload);
    return CompiledKernel{message->header.at("metadata").get<KernelMetadata>(), payload};
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace anywarp
