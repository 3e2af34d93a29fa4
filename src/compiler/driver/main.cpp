// libexec/anywarp-compiler: answers one request of contract/compile_protocol.h.

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdio>
#include <cstdlib>

#include "compiler/driver/compile_kernel.h"

namespace anywarp {
namespace {

// Skips destructors: freeing LLVM's state would only keep the program waiting.
[[noreturn]] void reply_and_exit(const std::string& reply) {
  const bool sent = std::fwrite(reply.data(), 1, reply.size(), stdout) == reply.size();
  std::_Exit(sent && std::fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

void on_llvm_failure(void* /*unused*/, const char* reason, bool /*wants_report*/) {
  reply_and_exit(encode_reply(Error(ErrorKind::Internal, fmt::format("LLVM failed: {}", reason))));
}

std::string answer_request() {
  try {
    const auto input = llvm::MemoryBuffer::getSTDIN();
    if (!input) fail(ErrorKind::System, "cannot read the request: {}", input.getError().message());
    return encode_reply(compile_kernel(decode_request((*input)->getBuffer()), cpu::host_model()));
  } catch (const Error& error) {
    return encode_reply(error);
  } catch (const std::exception& error) {
    return encode_reply(Error(ErrorKind::Internal, error.what()));
  }
}

}  // namespace
}  // namespace anywarp

int main() {
  llvm::install_fatal_error_handler(anywarp::on_llvm_failure);
  anywarp::reply_and_exit(anywarp::answer_request());
}
