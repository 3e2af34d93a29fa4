#include "compiler/ptx/forms.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <unordered_map>

namespace anywarp::ptx {
namespace {

struct Set {
  std::string_view name;
  std::string_view choices;
};

struct Row {
  FormKind kind;
  std::string_view notation;
};

constexpr auto kSets = std::to_array<Set>({
#define ANYWARP_SET(name, choices) {"$" #name, choices},
#define ANYWARP_PURE(handler, notation)
#define ANYWARP_EFFECT(handler, notation)
#define ANYWARP_JUMP(handler, notation)
#define ANYWARP_UNSUPPORTED(notation)
#include "compiler/ptx/instructions.def"
});

constexpr auto kRows = std::to_array<Row>({
#define ANYWARP_SET(name, choices)
#define ANYWARP_PURE(handler, notation) {FormKind::Pure, notation},
#define ANYWARP_EFFECT(handler, notation) {FormKind::Effect, notation},
#define ANYWARP_JUMP(handler, notation) {FormKind::Jump, notation},
#define ANYWARP_UNSUPPORTED(notation) {FormKind::Unsupported, notation},
#include "compiler/ptx/instructions.def"
});

constexpr size_t kMaxSlots = 16;

// Removes and returns what comes before the first of `stops`.
std::string_view take_until(std::string_view& text, std::string_view stops) {
  const std::string_view head = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(head.size());
  return head;
}

bool accept(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

void add_choices(std::string_view text, std::vector<std::string_view>& choices) {
  do {
    const std::string_view choice = take_until(text, "|");
    if (!choice.starts_with('$')) {
      choices.push_back(choice);
      continue;
    }
    const auto* set = std::ranges::find(kSets, choice, &Set::name);
    if (set == kSets.end()) fail(ErrorKind::Internal, "instructions.def has no set {}", choice);
    add_choices(set->choices, choices);
  } while (accept(text, "|"));
}

ModifierSlot read_slot(std::string_view& text) {
  ModifierSlot slot;
  slot.optional = accept(text, "{");
  accept(text, ".");
  add_choices(take_until(text, ".{} "), slot.choices);
  accept(text, "}");
  slot.is_type = type_named(slot.choices.front()).has_value();
  return slot;
}

void read_type_rule(std::string_view name, OperandPattern& pattern) {
  using enum OperandPattern::TypeRule;
  pattern.type_rule = name == "1" ? Second : name == "wide" ? Wide : Fixed;
  if (pattern.type_rule == Fixed) pattern.fixed_type = type_named(name).value();
}

OperandPattern read_pattern(std::string_view& text) {
  using enum OperandPattern::Shape;
  OperandPattern pattern;
  if (accept(text, "|")) {
    pattern.follows_bar = pattern.optional = true;
    read_type_rule("pred", pattern);
  }
  accept(text, ",");
  accept(text, " ");
  if (accept(text, "#")) pattern.shape = Constant;
  if (accept(text, "{")) pattern.shape = Packed;
  if (accept(text, "<")) pattern.shape = Fragment;
  if (accept(text, "[")) pattern.shape = Address;
  const std::string_view name = take_until(text, ":+?|,~>]}");
  if (name == "label") pattern.shape = Label;
  if (name == "labels") pattern.shape = Labels;
  if (name == "call") pattern.shape = Call;
  if (name == "image") pattern.shape = Image;
  if (name == "tuple") pattern.shape = Tuple;
  pattern.is_destination = name == "d" || name == "p" || name == "q";
  if (accept(text, ":")) read_type_rule(take_until(text, "+?|,~!"), pattern);
  const std::string_view marks = take_until(text, "|,");
  pattern.is_data = marks.find('+') != std::string_view::npos;
  pattern.is_video = marks.starts_with('~');
  pattern.may_be_predicate = marks.starts_with('!');
  pattern.optional |= marks.ends_with('?');
  return pattern;
}

std::vector<Form> read_forms() {
  std::vector<Form> forms;
  for (const Row& row : kRows) {
    std::string_view text = row.notation;
    Form form{forms.size(), row.kind, row.notation, take_until(text, ".{ "), {}, {}};
    while (!text.empty() && !text.starts_with(' ')) form.slots.push_back(read_slot(text));
    while (!text.empty()) form.operands.push_back(read_pattern(text));
    forms.push_back(std::move(form));
  }
  return forms;
}

const std::vector<const Form*>* forms_of(std::string_view opcode) {
  static const auto& by_opcode = *[] {
    auto* map = new std::unordered_map<std::string_view, std::vector<const Form*>>;
    for (const Form& form : all_forms()) (*map)[form.opcode].push_back(&form);
    return map;
  }();
  const auto found = by_opcode.find(opcode);
  return found != by_opcode.end() ? &found->second : nullptr;
}

bool takes(const ModifierSlot& slot, const Token& modifier) {
  return std::ranges::find(slot.choices, modifier.text.substr(1)) != slot.choices.end();
}

bool fits(const Form& form, std::span<const Token> modifiers) {
  std::bitset<kMaxSlots> filled;
  size_t next_type_slot = 0;
  for (const Token& modifier : modifiers) {
    const auto is_free_for_it = [&](size_t i) {
      return !filled[i] && (!form.slots[i].is_type || i >= next_type_slot) && takes(form.slots[i], modifier);
    };
    size_t i = 0;
    while (i < form.slots.size() && !is_free_for_it(i)) ++i;
    if (i == form.slots.size()) {
      if (form.kind == FormKind::Unsupported) continue;
      return false;
    }
    filled[i] = true;
    if (form.slots[i].is_type) next_type_slot = i + 1;
  }
  for (size_t i = 0; i < form.slots.size(); ++i) {
    if (!filled[i] && !form.slots[i].optional) return false;
  }
  return true;
}

[[noreturn]] void explain_misfit(const Token& opcode, std::span<const Token> modifiers,
                                 std::span<const Form* const> forms) {
  std::string spelling(opcode.text);
  for (const Token& modifier : modifiers) {
    const bool known = std::ranges::any_of(forms, [&](const Form* form) {
      return std::ranges::any_of(form->slots,
                                 [&](const ModifierSlot& slot) { return takes(slot, modifier); });
    });
    if (!known) invalid(modifier.position, "'{}' has no modifier '{:.80}'", opcode.text, modifier.text);
    spelling += modifier.text;
  }
  invalid(opcode.position,
          "'{:.200}' is not a form of '{}': a modifier is missing, or they do not go together", spelling,
          opcode.text);
}

}  // namespace

std::span<const Form> all_forms() {
  // Never destroyed: a program may load a module from its own static destructors.
  static const auto& forms = *new std::vector<Form>(read_forms());
  return forms;
}

std::vector<const Form*> find_forms(const Token& opcode, std::span<const Token> modifiers) {
  const std::vector<const Form*>* forms = forms_of(opcode.text);
  if (forms == nullptr) invalid(opcode.position, "unknown instruction '{:.80}'", opcode.text);
  std::vector<const Form*> result;
  for (const Form* form : *forms) {
    if (fits(*form, modifiers)) result.push_back(form);
  }
  if (result.empty()) explain_misfit(opcode, modifiers, *forms);
  return result;
}

}  // namespace anywarp::ptx
