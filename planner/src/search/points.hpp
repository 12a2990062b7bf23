// Names for "what is left to do, in which state", so that a search can tell when it has been there before.
#pragma once

#include "search/judge.hpp"

namespace dandori::detail {

// What can still matter when the remaining tasks have a certain Reach, which is its key.
struct Relevance : KeyEntry {
  struct Bits {
    Slot slot;
    Word mask;
  };
  std::span<const Bits> state;
  const Word* unaffected = nullptr;  // see Judge
  bool filled = false;

  Reach reach() const { return words_after(this); }
};

// The rest of a body with its arguments, and then the `parent`. Equal ones are the same object.
struct Point : KeyEntry {
  const Call* call = nullptr;
  Point* parent = nullptr;
  Point* next = nullptr;  // once it is known
  Relevance* relevance = nullptr;
  Score least;
  std::uint32_t id = 0;

  const Word* arguments() const { return words_after(this) + 2; }
};

class Points {
 public:
  // The Machine is in the state that the search starts from.
  Points(const DomainData& domain, const Judge& judge, const Machine& machine, Arena& arena);

  // `arguments` are those from this Call on. A Return is its parent.
  Point* at(const Call& call, const Word* arguments, Point* parent);
  Point* after(Point& point) {
    if (point.next == nullptr)
      point.next = at(point.call[1], point.arguments() + point.call->argument_count, point.parent);
    return point.next;
  }
  // Stands for whatever may follow in a query with that Reach.
  Point* unknown_rest(Reach reach);
  const Relevance& relevance(const Point& point) {
    return point.relevance->filled ? *point.relevance : fill(*point.relevance);
  }

  // The head, and then how the state differs from the first one in what is relevant, with the marks from `first_mark`
  // on. Good until the next call.
  std::span<const Word> key(std::span<const Word> head, const Relevance& relevance, Machine& machine,
                            std::uint32_t first_mark = 0);
  // Puts the Machine, without a trail, in the state that the end of such a key describes.
  void load(std::span<const Word> differences, Machine& machine) const;

 private:
  Relevance* relevance_of(Reach reach, Relevance* later);
  const Relevance& fill(Relevance& relevance);

  const DomainCode& code_;
  const Judge& judge_;
  Arena& arena_;
  std::span<const Word> first_state_;
  std::span<Word> masks_;
  KeyTable<Point> points_;
  KeyTable<Relevance> relevances_;
  List<Word> buffer_;
};

}  // namespace dandori::detail
