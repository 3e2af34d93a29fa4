#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/probes/probe_passes.h"
#include "compiler/probes/sites.h"
#include "compiler/probes/tags.h"

namespace anywarp::probes {
namespace {

using llvm::Value;

struct Member {
  llvm::Instruction* access;
  Site site;
};

// The accesses of one block at constant distances from one address.
using Groups = llvm::MapVector<std::tuple<llvm::BasicBlock*, Value*, unsigned>, llvm::SmallVector<Member, 4>>;

void add_to_group(Groups& groups, llvm::Instruction& access) {
  using namespace llvm::PatternMatch;
  Member member = {&access, describe_access(access)};
  Value* root = address_of(access);
  const bool is_fixed_parameter = member.site.space == Space::Parameter && llvm::isa<llvm::ConstantInt>(root);
  if (member.site.space == Space::Local || is_fixed_parameter) return;
  constexpr unsigned kDisplacementBits = 24;
  Value* rest = nullptr;
  const llvm::APInt* constant = nullptr;
  if (match(root, m_Add(m_Value(rest), m_APInt(constant))) && constant->isSignedIntN(kDisplacementBits)) {
    root = rest;
    member.site.displacement = static_cast<int32_t>(constant->getSExtValue());
  }
  groups[{access.getParent(), root, space_of(access)}].push_back(member);
}

Value* is_misaligned(llvm::IRBuilderBase& builder, Value* root, llvm::ArrayRef<Member> members) {
  const Site& widest = llvm::max_element(members, [](const Member& a, const Member& b) {
                         return a.site.alignment < b.site.alignment;
                       })->site;
  for (const Member& member : members) {
    if ((member.site.displacement - widest.displacement) % static_cast<int32_t>(member.site.alignment) != 0)
      return builder.getTrue();
  }
  const uint32_t low_bits = widest.alignment - 1;
  if (low_bits == 0) return builder.getFalse();
  return builder.CreateICmpNE(builder.CreateAnd(root, low_bits),
                              llvm::ConstantInt::get(root->getType(), -widest.displacement & low_bits));
}

void probe_group(Value* root, llvm::ArrayRef<Member> members, Value* object, Table& table) {
  llvm::IRBuilder<> builder(members[0].access);
  const Site range = {.kind = SiteKind::Range,
                      .space = members[0].site.space,
                      .count = static_cast<uint32_t>(members.size())};
  const uint32_t number = add_site(table, range, members[0].access->getDebugLoc());
  for (const Member& member : members) add_site(table, member.site, member.access->getDebugLoc());
  const auto word = [&](uint32_t index) {
    return builder.CreateTrunc(
        builder.CreateLoad(builder.getInt64Ty(), word_pointer(builder, builder.getInt32(index))),
        root->getType());
  };
  Value* offset = builder.CreateSub(root, word(2 * number));
  Value* is_outside = builder.CreateICmpUGE(offset, word(2 * number + 1));
  call_probe_if(builder, builder.CreateOr(is_outside, is_misaligned(builder, root, members)), number,
                {builder.CreateSExt(root, builder.getInt64Ty()), object});
}

}  // namespace

void probe_bounds(llvm::Function& function, Table& table) {
  expose_addresses(function);
  Tags tags(function, table);
  Groups groups;
  for (llvm::Instruction* instruction : in_dominance_order(function)) {
    llvm::IRBuilder<> builder(instruction);
    tags.follow(builder, *instruction);
    if (is_access(*instruction)) add_to_group(groups, *instruction);
  }
  for (const auto& [key, members] : groups) {
    Value* root = std::get<1>(key);
    probe_group(root, members, tags.object(root), table);
  }
  tags.finish();
}

}  // namespace anywarp::probes
