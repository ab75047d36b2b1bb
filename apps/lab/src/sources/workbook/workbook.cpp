#include "sources/workbook/workbook.hpp"

#include <charconv>
#include <map>

#include "ordkit/text.hpp"

namespace ordkit::lab {

void CellText::start(std::string_view element) {
  is_in_pronunciation_ = is_in_pronunciation_ || element == "rPh";
  is_in_text_ = (element == "v" || element == "t") && !is_in_pronunciation_;
}

void CellText::end(std::string_view element) {
  is_in_pronunciation_ = is_in_pronunciation_ && element != "rPh";
  is_in_text_ = false;
}

void CellText::add(std::string_view piece, std::string_view source) {
  if (!is_in_text_) return;
  text_ += piece;
  if (text_.size() > max_cell_bytes) {
    throw Error(source, ": a cell may hold at most ", max_cell_bytes, " bytes");
  }
}

std::string CellText::take() {
  constexpr std::string_view carriage_return = "_x000D_";
  std::string text = std::exchange(text_, {});
  for (std::size_t at = 0; (at = text.find(carriage_return, at)) != std::string::npos;) {
    text.erase(at, carriage_return.size());
  }
  return text;
}

std::optional<std::size_t> parse_index(std::string_view text) {
  std::size_t index = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(index)
                                                                   : std::nullopt;
}

CellPlace CellPlace::of(std::string_view reference) {
  CellPlace place;
  for (std::size_t letters = 0;
       letters < 4 && !reference.empty() && reference[0] >= 'A' && reference[0] <= 'Z'; ++letters) {
    place.column = 26 * place.column + static_cast<std::size_t>(reference[0] - 'A' + 1);
    reference.remove_prefix(1);
  }
  place.row = parse_index(reference).value_or(0);
  return place;
}

Workbook::Workbook(Input input, const Context& context) : package_(std::move(input)) {
  if (!package_.has("xl/workbook.xml")) {
    const bool is_spreadsheet = package_.has("content.xml") || package_.has("xl/workbook.bin") ||
                                package_.has("Index/Document.iwa");
    throw Error(
        package_.name(),
        is_spreadsheet
            ? " is an ods, xlsb or Numbers file, which ordkit does not read; save it as xlsx or CSV"
            : " is a zip archive, and not an xlsx workbook; unpack it, and give the table");
  }
  std::map<std::string, std::string, std::less<>> sheet_parts;
  std::string texts_part;
  std::string styles_part;
  const auto take_link = [&](const XmlElement& link) {
    const std::string_view target = link["Target"];
    const std::string part =
        target.starts_with('/') ? std::string(target.substr(1)) : concat("xl/", target);
    if (link["Type"].ends_with("/worksheet")) sheet_parts.emplace(link["Id"], part);
    if (link["Type"].ends_with("/sharedStrings")) texts_part = part;
    if (link["Type"].ends_with("/styles")) styles_part = part;
  };
  read("xl/_rels/workbook.xml.rels", {.start = take_link}, context);

  const auto take_sheet = [&](const XmlElement& element) {
    if (element["date1904"] == "1" || element["date1904"] == "true") day_0_ = -24'107;
    awaits_calculation_ = awaits_calculation_ || element["fullCalcOnLoad"] == "1";
    const auto link = sheet_parts.find(element["id"]);
    if (element.name != "sheet" || link == sheet_parts.end()) return;
    sheets_.push_back(
        {std::string(element["name"]), link->second, element["state"].ends_with("idden")});
    sheet_parts.erase(link);
  };
  read("xl/workbook.xml", {.start = take_sheet}, context);
  if (sheets_.empty()) throw Error(package_.name(), " has no sheet of cells");
  if (package_.has(texts_part)) read_texts(texts_part, context);
  if (package_.has(styles_part)) read_styles(styles_part, context);
}

void Workbook::read(const std::string& part, XmlHandlers handlers, const Context& context) {
  for (XmlPart xml(package_, part, std::move(handlers)); xml.advance();) context.check_cancelled();
}

void Workbook::read_texts(const std::string& part, const Context& context) {
  CellText text;
  const auto end = [&](std::string_view element) {
    text.end(element);
    if (element != "si") return;
    package_.count_unpacked(2 * sizeof(std::size_t));
    text_starts_.push_back((texts_ += text.take()).size());
  };
  read(part,
       {[&](const XmlElement& element) { text.start(element.name); }, end,
        [&](std::string_view piece) { text.add(piece, package_.name()); }},
       context);
}

void Workbook::read_styles(const std::string& part, const Context& context) {
  std::map<std::size_t, CellFormat> listed;
  bool are_of_cells = false;
  const auto start = [&](const XmlElement& element) {
    const std::size_t id = parse_index(element["numFmtId"]).value_or(0);
    are_of_cells = are_of_cells || element.name == "cellXfs";
    if (element.name == "numFmt") listed.emplace(id, CellFormat::of_code(element["formatCode"]));
    if (element.name != "xf" || !are_of_cells) return;
    package_.count_unpacked(2 * sizeof(CellFormat));
    formats_.push_back(listed.contains(id) ? listed[id] : CellFormat::built_in(id));
  };
  read(part,
       {start,
        [&](std::string_view element) { are_of_cells = are_of_cells && element != "cellXfs"; }},
       context);
}

std::string_view Workbook::shared_text(std::string_view index) const {
  const auto i = parse_index(index);
  if (!i || *i >= text_starts_.size() - 1) {
    refuse_damaged(package_.name(), "a cell's text is absent");
  }
  return std::string_view(texts_).substr(text_starts_[*i], text_starts_[*i + 1] - text_starts_[*i]);
}

std::string Workbook::number_text(double value, std::size_t style) const {
  return (style < formats_.size() ? formats_[style] : CellFormat{}).text_of(value, day_0_);
}

}  // namespace ordkit::lab
