#include "format/layout.hpp"

#include <algorithm>
#include <optional>

#include "dandori/source_text.hpp"
#include "format/lines.hpp"

namespace dandori::compiler::format {
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::size_t kContinuation = 4;
constexpr std::size_t kUnderDo = std::string_view("do ").size();
// Braces share a line only while that is easy to take in.
constexpr std::size_t kShortLine = 100;
constexpr std::size_t kShortItems = 3;

class Layout {
 public:
  explicit Layout(std::span<const Piece> pieces) : pieces_(pieces), columns_(pieces.size() + 1) {
    for (std::size_t at = 0; at < pieces.size(); ++at) {
      columns_[at + 1] = columns_[at] + space_before(at).size() + display_width(pieces[at].text);
    }
  }

  std::string text() {
    write_items(0, pieces_.size() - 1, 0, Items::Clauses);
    return lines_.text();
  }

 private:
  // The pieces from `first` up to `end`.
  struct Run {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  std::string_view space_before(std::size_t at) const { return pieces_[at].follows_space ? " " : ""; }
  std::size_t width_of(Run run) const {
    return columns_[run.end] - columns_[run.first] - space_before(run.first).size();
  }

  std::size_t end_of_item(std::size_t first, std::size_t limit) const {
    std::size_t at = first + 1;
    for (; at < limit && !pieces_[at].starts_item; ++at) {
      if (pieces_[at].token == "{") at = pieces_[at].partner;
    }
    return at;
  }

  // A node that is called `on` would run into a transition after it.
  bool needs_semicolon(std::size_t last) const { return pieces_[last].starts_item && pieces_[last].token == "on"; }

  // Each item on lines of its own, then the comments before `end`.
  void write_items(std::size_t first, std::size_t end, std::size_t indent, Items items) {
    bool may_be_blank = false;
    for (std::size_t at = first; at < end;) {
      const Run item{at, end_of_item(at, end)};
      write_comments(pieces_[at], indent, may_be_blank);
      lines_.start_line(indent, may_be_blank && pieces_[at].follows_blank_line);
      write_item(item, indent);
      if (items == Items::Listed) {
        lines_.write(",");
      } else if (needs_semicolon(item.end - 1)) {
        lines_.write(";");
      }
      may_be_blank = true;
      at = item.end;
    }
    write_comments(pieces_[end], indent, may_be_blank);
  }

  void write_comments(const Piece& piece, std::size_t indent, bool& may_be_blank) {
    for (const Comment& comment : piece.comments) {
      if (comment.starts_line) {
        lines_.start_line(indent, may_be_blank && comment.follows_blank_line);
        may_be_blank = true;
      }
      lines_.write_comment(comment.text);
    }
  }

  void write_item(Run item, std::size_t indent) {
    if (const std::optional<std::string> line = as_one_line(item, indent)) return lines_.write(*line);
    if (item.first + 1 < item.end && pieces_[item.first + 1].starts_subtask)
      return write_subtasks(item, indent + kUnderDo);
    std::size_t first = item.first;
    for (std::size_t at = first; at < item.end; ++at) {
      if (pieces_[at].token != "{") continue;
      const std::size_t close = pieces_[at].partner;
      if (close == at + 1 && pieces_[close].comments.empty()) continue;
      write_run({first, at + 1}, indent);
      write_items(at + 1, close, indent + kIndent, pieces_[at].items);
      lines_.start_line(indent);
      first = at = close;
    }
    write_run({first, item.end}, indent);
  }

  // A `do` with a line for each subtask, so that its blocks line up.
  void write_subtasks(Run clause, std::size_t indent) {
    lines_.write(pieces_[clause.first].text);
    for (Run part{clause.first + 1, clause.first + 1}; part.end < clause.end; part.first = part.end) {
      for (++part.end; part.end < clause.end && !pieces_[part.end].starts_subtask;) ++part.end;
      bool may_be_blank = false;
      write_comments(pieces_[part.first], indent, may_be_blank);
      if (part.first == clause.first + 1 && pieces_[part.first].comments.empty()) {
        lines_.write(" ");
      } else {
        lines_.start_line(indent);
      }
      write_item(part, indent);
    }
  }

  // Nothing if the item has to be broken.
  std::optional<std::string> as_one_line(Run item, std::size_t indent) const {
    if (indent + width_of(item) > kLineWidth) return std::nullopt;
    struct Block {
      Items items;
      std::size_t count = 0;
    };
    std::vector<Block> open;
    std::size_t limit = kLineWidth;
    std::string line = pieces_[item.first].text;
    for (std::size_t at = item.first + 1; at < item.end; ++at) {
      const Piece& piece = pieces_[at];
      if (!piece.comments.empty() || piece.stays_open) return std::nullopt;
      if (piece.starts_item) {
        const Items items = open.back().items;
        const std::size_t before = open.back().count++;
        if (items != Items::Listed) limit = kShortLine;
        if (before > 0 && (piece.follows_blank_line || (items != Items::Listed && before == kShortItems)))
          return std::nullopt;
        if (before > 0)
          line += items == Items::Listed ? ',' : items == Items::Statements || needs_semicolon(at - 1) ? ';' : ' ';
      }
      if (piece.token == "{") open.push_back({piece.items});
      if (piece.token == "}") open.pop_back();
      line.append(space_before(at)).append(piece.text);
    }
    if (indent + display_width(line) > limit) return std::nullopt;
    return line;
  }

  // A run has no items in it. A comment ends its line, and brackets around one get a line for each thing in them.
  void write_run(Run run, std::size_t indent) {
    const std::size_t continuation = pieces_[run.first].token == "do" ? kUnderDo : kContinuation;
    std::vector<std::size_t> opened;
    std::size_t line_indent = indent + continuation;
    std::size_t first = run.first;
    for (std::size_t at = first + 1; at < run.end; ++at) {
      const Piece& piece = pieces_[at];
      const Piece& before = pieces_[at - 1];
      const bool opens = opens_bracket(before.token) && has_comments({at, before.partner + 1});
      if (opens) opened.push_back(at - 1);
      const bool closes = !opened.empty() && pieces_[opened.back()].partner == at;
      const bool is_next = !opened.empty() && before.token == "," && piece.depth == pieces_[opened.back()].depth + 1;
      if (!opens && !closes && !is_next && piece.comments.empty()) continue;
      write_wrapped({first, at}, line_indent);
      const bool is_listed = opens || closes || is_next;
      const std::size_t inner = indent + kContinuation * opened.size() + (is_listed ? 0 : continuation);
      bool may_be_blank = false;
      write_comments(piece, inner, may_be_blank);
      if (closes) opened.pop_back();
      lines_.start_line(closes ? inner - kContinuation : piece.token == "{" ? indent : inner);
      line_indent = inner + kContinuation;
      first = at;
    }
    write_wrapped({first, run.end}, line_indent);
  }

  bool has_comments(Run run) const {
    return std::ranges::any_of(pieces_.subspan(run.first, run.end - run.first),
                               [](const Piece& piece) { return !piece.comments.empty(); });
  }

  // Fills lines with the parts between the run's loosest joints. `indent` is that of the lines that it starts.
  void write_wrapped(Run run, std::size_t indent) {
    using Joint = std::pair<std::uint32_t, Break>;
    const auto joint_at = [&](std::size_t at) { return Joint(pieces_[at].depth, pieces_[at].break_before); };
    std::optional<Joint> loosest;
    const bool fits = lines_.column() + width_of(run) <= kLineWidth;
    for (std::size_t at = run.first + 1; at < run.end && !fits; ++at) {
      if (pieces_[at].break_before != Break::Never && (!loosest || joint_at(at) < *loosest)) loosest = joint_at(at);
    }
    if (!loosest) {
      for (std::size_t at = run.first; at < run.end; ++at) {
        if (at > run.first) lines_.write(space_before(at));
        lines_.write(pieces_[at].text);
      }
      return;
    }
    bool was_wrapped = false;
    for (Run part{run.first, run.first}; part.end < run.end; part.first = part.end) {
      for (++part.end; part.end < run.end && joint_at(part.end) != *loosest;) ++part.end;
      const bool is_first = part.first == run.first;
      const bool has_room = lines_.column() + columns_[part.end] - columns_[part.first] <= kLineWidth;
      if (!is_first && (was_wrapped || !has_room)) {
        lines_.start_line(indent);
      } else if (!is_first) {
        lines_.write(space_before(part.first));
      }
      was_wrapped = lines_.column() + width_of(part) > kLineWidth;
      write_wrapped(part, is_first ? indent : indent + kContinuation);
    }
  }

  std::span<const Piece> pieces_;
  std::vector<std::size_t> columns_;  // at which each piece would start on one endless line
  Lines lines_;
};

}  // namespace

std::string lay_out(std::span<const Piece> pieces) { return Layout(pieces).text(); }

}  // namespace dandori::compiler::format
