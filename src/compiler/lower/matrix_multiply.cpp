// mma and wmma.mma, from shuffles and ordinary arithmetic. A kernel may hold hundreds of them, so each form
// is a warp function, with a short loop over the four lanes of a quad.

#include "compiler/ir/matrix_product.h"
#include "compiler/lower/float_formats.h"
#include "compiler/lower/matrix_fragments.h"

namespace anywarp::lower {
namespace {

enum FragmentOperand { kD, kA, kB, kC, kMetadata, kSelector };

constexpr uint32_t kTf32Bits = 0xFFFFE000;

// wmma leaves out the type of A and B if it is f16.
Type type_of(const Emitter& e, FragmentOperand matrix) {
  const std::vector<Type>& types = e.instruction().types;
  if (matrix == kD || matrix == kC) return matrix == kD ? types.front() : types.back();
  return types.size() == 2 ? Type::F16 : types[matrix];
}

// The source operands, inside the warp function.
class Sources {
 public:
  Sources(const Emitter& e, llvm::ArrayRef<Value*> words) : e_(e), words_(words) {}

  Words read(FragmentOperand operand, unsigned count) const {
    check_register_count(e_, operand, count);
    size_t start = 0;
    for (size_t earlier = kA; earlier < operand; ++earlier) start += e_.elements(earlier).size();
    return Words(words_.slice(start, count));
  }

 private:
  const Emitter& e_;
  llvm::ArrayRef<Value*> words_;
};

// `multiply` returns D.
void lower_as_warp_function(Emitter& e, Words (*multiply)(Emitter&, const Sources&)) {
  const size_t operands = e.instruction().operands.size();
  std::string name(e.instruction().spelling);
  Words words;
  for (size_t operand = kA; operand < std::min<size_t>(operands, kSelector); ++operand) {
    llvm::append_range(words, read_fragment(e, operand, e.elements(operand).size()));
    name += fmt::format(".{}", e.elements(operand).size());
  }
  if (operands > kSelector) name += fmt::format(".{}", e.operand(kSelector).value);
  const Words d = e.call_warp_function(
      name, words, [&](llvm::ArrayRef<Value*> arguments) { return multiply(e, Sources(e, arguments)); });
  write_fragment(e, kD, d, d.size());
}

// Whether whole words of A and B are multiplied at once.
bool stays_in_words(const Emitter& e) { return type_of(e, kA) == Type::B1 || bits_of(type_of(e, kA)) == 8; }

// An element as the float, double or i32 that is computed with.
Value* to_number(Emitter& e, Value* element, Type type) {
  if (is_integer(type)) return e.CreateIntCast(element, e.getInt32Ty(), is_signed(type));
  if (type == Type::TF32) element = e.CreateAnd(element, kTf32Bits);
  return bits_of(type) == 32 ? e.CreateBitCast(element, e.getFloatTy()) : widen(e, element, type);
}

Words to_numbers(Emitter& e, llvm::ArrayRef<Value*> words, FragmentOperand matrix) {
  const Type type = type_of(e, matrix);
  if (matrix != kC && stays_in_words(e)) return Words(words);
  Words numbers = split_words(e, words, type);
  for (Value*& number : numbers) number = to_number(e, number, type);
  return numbers;
}

Value* add_product(Emitter& e, Value* sum, Value* a, Value* b) {
  if (type_of(e, kA) == Type::B1) {
    Value* bits = e.has(Modifier::Xor) ? e.CreateXor(a, b) : e.CreateAnd(a, b);
    return e.CreateAdd(sum, e.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, bits));
  }
  if (stays_in_words(e)) return add_byte_products(e, sum, a, b, type_of(e, kA), type_of(e, kB));
  if (sum->getType()->isIntegerTy()) return e.CreateAdd(sum, e.CreateMul(a, b));
  if (sum->getType()->isDoubleTy()) {
    if (rounding_of(e) == RoundingMode::Nearest) return e.CreateFMA(a, b, sum);
    return e.call_library("fma_f64", e.getDoubleTy(), {a, b, sum, mode_operand(e, rounding_of(e))});
  }
  llvm::FastMathFlags may_fuse;
  may_fuse.setAllowContract();
  return e.CreateFAddFMF(sum, e.CreateFMulFMF(a, b, may_fuse), may_fuse);
}

void add_products(Emitter& e, Value*& sum, llvm::ArrayRef<Value*> row, llvm::ArrayRef<Value*> column) {
  for (const auto& [a, b] : llvm::zip(row, column)) sum = add_product(e, sum, a, b);
}

// Saturation applies to the whole sum, so C comes last. The products alone cannot overflow.
class Accumulator {
 public:
  Accumulator(Emitter& e, const Sources& sources, unsigned count)
      : e_(e), c_(to_numbers(e, sources.read(kC, count / elements_per_word(type_of(e, kC))), kC)) {}

  Words start() const { return e_.has(Modifier::SatFinite) ? Words(c_.size(), e_.getInt32(0)) : c_; }

  Words finish(llvm::ArrayRef<Value*> sums) const {
    const Type type = type_of(e_, kD);
    Words elements;
    for (const auto& [sum, c] : llvm::zip(sums, c_)) {
      elements.push_back(e_.has(Modifier::SatFinite)
                             ? e_.CreateBinaryIntrinsic(llvm::Intrinsic::sadd_sat, sum, c)
                         : type == Type::F16 ? narrow(e_, sum, type, RoundingMode::Nearest)
                                             : sum);
    }
    return join_words(e_, elements, type);
  }

 private:
  Emitter& e_;
  Words c_;
};

// The quad that holds the column of B for the lane's first or second element of a tile.
Value* column_quad(Emitter& e, unsigned element) {
  return e.CreateAdd(e.CreateShl(id_in_quad(e), 1), e.getInt32(element));
}

// The part of a line that `lane` holds.
Words fetch_line(Emitter& e, const Tiling& tiles, llvm::ArrayRef<Value*> words, unsigned tile, Value* lane) {
  Words line;
  for (unsigned depth = 0; depth < tiles.deep; ++depth)
    line.push_back(from_lane(e, words[tiles.word_of(tile, depth)], lane));
  return to_numbers(e, line, tiles.is_a ? kA : kB);
}

// The bits of `value` from `index * width` on.
Value* part_at(Emitter& e, Value* value, Value* index, unsigned width) {
  Value* offset = e.CreateZExt(e.CreateMul(index, e.getInt32(width)), value->getType());
  return e.CreateTrunc(e.CreateLShr(value, offset), e.getIntNTy(width));
}

// A sparse A keeps two of every four units, which are 16 bits for floats and 8 for integers. Its metadata has
// the 2-bit position of each unit.
class SparseIndices {
 public:
  SparseIndices(Emitter& e, const Tiling& a, Value* metadata)
      : e_(e), units_(is_float(type_of(e, kA)) ? 2 : 4), metadata_(metadata) {
    const unsigned holders = a.deep * units_ / 2;
    if (e.operand(kSelector).value >= kQuadLanes / holders) {
      e.reject(ErrorKind::InvalidInput,
               fmt::format("the sparsity selector must be below {}", kQuadLanes / holders));
    }
    first_holder_ = e.operand(kSelector).value * holders;
  }

  // Those for the word of A that the quad's lane `member` has in a tile.
  Value* of_word(unsigned row_tile, unsigned depth, Value* member) const {
    const unsigned tile = 2 * depth + row_tile;
    const unsigned tiles_per_holder = 4 / units_;
    Value* holder = lane_at(e_, quad_id(e_), e_.getInt32(first_holder_ + tile / tiles_per_holder));
    Value* place = e_.CreateAdd(member, e_.getInt32(tile % tiles_per_holder * kQuadLanes));
    return e_.CreateLShr(from_lane(e_, metadata_, holder), e_.CreateMul(place, e_.getInt32(2 * units_)));
  }

  // The units of two words of B that meet those of one word of A.
  Value* select(Value* indices, Value* both_words) const {
    Words chosen;
    for (unsigned unit = 0; unit < units_; ++unit) {
      Value* position = e_.CreateOr(e_.CreateAnd(e_.CreateLShr(indices, 2 * unit), 3), unit / 2 * 4);
      chosen.push_back(part_at(e_, both_words, position, 32 / units_));
    }
    return join_elements(e_, chosen);
  }

 private:
  Emitter& e_;
  unsigned units_;  // in a word
  Value* metadata_;
  unsigned first_holder_;
};

// In m8n8k4 with f16, each pair of quads multiplies matrices of its own. This reads the element at `index`
// from the pair's lane `member`, which is from 0 to 7.
Value* from_pair(Emitter& e, llvm::ArrayRef<Value*> words, Value* member, Value* index) {
  Value* place = e.CreateOr(e.CreateAnd(member, 3), e.CreateShl(e.CreateAnd(member, 4), 2));
  Value* lane = e.CreateOr(e.CreateAnd(lane_id(e), 12), place);
  Value* word = from_lane(e, words[0], lane);
  for (unsigned i = 1; i < words.size(); ++i) {
    Value* is_wanted = e.CreateICmpEQ(e.CreateLShr(index, 1), e.getInt32(i));
    word = e.CreateSelect(is_wanted, from_lane(e, words[i], lane), word);
  }
  return widen(e, part_at(e, word, e.CreateAnd(index, 1), 16), Type::F16);
}

// A lane holds either one line, or one k of four lines.
Value* factor_in_pair(Emitter& e, llvm::ArrayRef<Value*> words, bool holds_lines, Value* line, Value* k) {
  if (holds_lines) return from_pair(e, words, line, k);
  return from_pair(e, words, e.CreateOr(e.CreateAnd(line, 4), k), e.CreateAnd(line, 3));
}

// The row and column of the lane's element `i` of D.
std::pair<Value*, Value*> place_in_pair(Emitter& e, unsigned i) {
  Value* lane = lane_id(e);
  Value* half = e.CreateAnd(e.CreateLShr(lane, 2), 4);
  if (type_of(e, kD) == Type::F16) return {e.CreateOr(e.CreateAnd(lane, 3), half), e.getInt32(i)};
  return {e.CreateOr(e.CreateOr(e.CreateAnd(lane, 1), half), i & 2), e.CreateOr(e.CreateAnd(lane, 2), i & 5)};
}

void describe_dense(Emitter& e, const Tiling& a, const Tiling& b) {
  using enum ir::MatrixProduct::Factors;
  const Type type = type_of(e, kA);
  const bool is_common = type == Type::F16 || type == Type::BF16 || type == Type::S8;
  if (!is_common || type != type_of(e, kB) || e.has(Modifier::SatFinite)) return;
  ir::describe_product(*e.GetInsertBlock()->getParent(),
                       {type == Type::F16    ? F16
                        : type == Type::BF16 ? BF16
                                             : S8,
                        a.across, b.across, a.deep, a.registers, b.registers, type_of(e, kC) == Type::F16,
                        type_of(e, kD) == Type::F16});
}

// Each step reads the first lane of the quads, and then rotates them. So every shuffle has a constant
// pattern.
Words multiply_dense(Emitter& e, const Sources& sources) {
  const Tiling a_tiles(e, true, type_of(e, kA), e.instruction().shape.k);
  const Tiling b_tiles(e, false, type_of(e, kB), e.instruction().shape.k);
  describe_dense(e, a_tiles, b_tiles);
  const Accumulator accumulator(e, sources, sum_count(e));
  Words state = accumulator.start();
  llvm::append_range(state, llvm::ArrayRef(sources.read(kA, a_tiles.registers)).take_front(a_tiles.words()));
  llvm::append_range(state, llvm::ArrayRef(sources.read(kB, b_tiles.registers)).take_front(b_tiles.words()));
  const auto factors = llvm::MutableArrayRef(state).drop_front(sum_count(e));

  Value* quad = quad_id(e);
  Value* next_lane = lane_at(e, quad, e.CreateAnd(e.CreateAdd(lane_id(e), e.getInt32(1)), kQuadLanes - 1));
  Value* row_lane = e.CreateShl(quad, 2);
  const std::array column_lanes = {e.CreateShl(column_quad(e, 0), 2), e.CreateShl(column_quad(e, 1), 2)};
  e.repeat(e.getInt32(kQuadLanes), state, [&](Value* /*step*/) {
    llvm::SmallVector<Words, 4> rows;
    for (unsigned tile = 0; tile < a_tiles.across; ++tile)
      rows.push_back(fetch_line(e, a_tiles, factors, tile, row_lane));
    for (unsigned i = 0; i < 2 * b_tiles.across; ++i) {
      const Words column =
          fetch_line(e, b_tiles, factors.drop_front(a_tiles.words()), i / 2, column_lanes[i % 2]);
      for (const auto& [tile, row] : llvm::enumerate(rows))
        add_products(e, state[sum_index(e, tile, i / 2, i % 2)], row, column);
    }
    for (Value*& word : factors) word = from_lane(e, word, next_lane);
  });
  return accumulator.finish(state);
}

Words multiply_sparse(Emitter& e, const Sources& sources) {
  const Tiling tiles(e, true, type_of(e, kA), e.instruction().shape.k / 2);
  const Words a = sources.read(kA, tiles.words());
  const Words b = sources.read(kB, 2 * tiles.deep);
  const SparseIndices indices(e, tiles, sources.read(kMetadata, 1).front());
  const Accumulator accumulator(e, sources, sum_count(e));
  Words sums = accumulator.start();
  e.repeat(e.getInt32(kQuadLanes), sums, [&](Value* member) {
    for (size_t depth = 0; depth < tiles.deep; ++depth) {
      // A word of A spans two of B, which neighbouring lanes hold.
      Value* word = e.CreateSelect(e.CreateICmpULT(member, e.getInt32(2)), b[2 * depth], b[2 * depth + 1]);
      std::array<Value*, 2> columns = {};
      for (const unsigned i : {0, 1}) {
        Value* lane = lane_at(e, column_quad(e, i), e.CreateAnd(e.CreateShl(member, 1), 2));
        columns[i] = join_elements(e, {from_lane(e, word, lane), from_lane(e, word, e.CreateOr(lane, 1))});
      }
      for (unsigned tile = 0; tile < tiles.across; ++tile) {
        const Words row =
            to_numbers(e, from_lane(e, a[tiles.word_of(tile, depth)], lane_at(e, quad_id(e), member)), kA);
        Value* kept = indices.of_word(tile, depth, member);
        for (const unsigned i : {0, 1}) {
          add_products(e, sums[sum_index(e, tile, 0, i)], row,
                       to_numbers(e, indices.select(kept, columns[i]), kB));
        }
      }
    }
  });
  return accumulator.finish(sums);
}

Words multiply_in_quad_pairs(Emitter& e, const Sources& sources) {
  constexpr unsigned kSums = 8;
  const Words a = sources.read(kA, 2);
  const Words b = sources.read(kB, 2);
  const Accumulator accumulator(e, sources, kSums);
  Words sums = accumulator.start();
  // C and D have different layouts if their types differ.
  for (unsigned i = 0; i < kSums && type_of(e, kC) != type_of(e, kD); ++i) {
    const auto [row, column] = place_in_pair(e, i);
    sums[i] = from_pair(e, sources.read(kC, kSums / 2), row, column);
  }
  const std::vector<Modifier>& layouts = e.instruction().layouts;
  e.repeat(e.getInt32(e.instruction().shape.k), sums, [&](Value* k) {
    for (unsigned i = 0; i < kSums; ++i) {
      const auto [row, column] = place_in_pair(e, i);
      Value* left = factor_in_pair(e, a, layouts[0] == Modifier::Row, row, k);
      sums[i] = add_product(e, sums[i], left, factor_in_pair(e, b, layouts[1] == Modifier::Col, column, k));
    }
  });
  return accumulator.finish(sums);
}

}  // namespace

void lower_mma(Emitter& e) { lower_as_warp_function(e, multiply_dense); }
void lower_mma_sparse(Emitter& e) { lower_as_warp_function(e, multiply_sparse); }
void lower_mma_quad_pairs(Emitter& e) { lower_as_warp_function(e, multiply_in_quad_pairs); }

}  // namespace anywarp::lower
