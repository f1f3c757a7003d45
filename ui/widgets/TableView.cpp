#include "ui/widgets/TableView.h"

#include "models/base/Format.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/TablePainting.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QProgressDialog>
#include <QScopedValueRollback>
#include <QSettings>

namespace pipewright {

TableView::TableView(const QString &name, TableModel *model, QSettings *settings)
    : m_model(model), m_settings(settings), m_header(new TableHeader(this)),
      m_delegate(new CellDelegate(model, m_header))
{
    setObjectName(name);
    setAccessibleName(tr("%1 table").arg(model->columns().value(0).title).trimmed());
    // Before setModel(), so that it runs ahead of the selection model's own slot.
    connect(model, &TableModel::layoutAboutToBeChanged, this, &TableView::dropHugeSelection);
    setHorizontalHeader(m_header);
    setModel(model);
    setItemDelegate(m_delegate);
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    const bool twoLines = std::ranges::any_of(
        model->columns(), [](const AnyColumn &column) { return bool(column.detail); });
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() * (twoLines ? 2 : 1)
                                            + (twoLines ? 13 : 17));
    m_header->setSortIndicator(-1, Qt::AscendingOrder);
    restoreColumns();
    setSortingEnabled(true);

    connect(m_header, &QHeaderView::sectionResized, this, [this](int, int before, int after) {
        if (m_fitting || before == 0 || after == 0)
            return;
        m_sizedByUser = true;
        rememberColumns();
    });
    connect(m_header, &QHeaderView::sectionMoved, this, &TableView::rememberColumns);
    connect(m_header, &QHeaderView::sortIndicatorChanged, this, &TableView::rememberColumns);
    connect(m_header, &QWidget::customContextMenuRequested, this, &TableView::showColumnMenu);
    connect(model, &TableModel::modelReset, this, &TableView::fitColumns);
    connect(model, &TableModel::arranged, this, &TableView::selectedRowsChanged);
    connect(model, &TableModel::arranged, viewport(), qOverload<>(&QWidget::update));
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &TableView::selectedRowsChanged);
}

QLineEdit *TableView::filterBox()
{
    if (m_filter)
        return m_filter;
    m_filter = named(objectName() + ".filter", new QLineEdit);
    m_filter->setPlaceholderText(tr("Filter"));
    m_filter->setAccessibleName(tr("Filter"));
    m_filter->setClearButtonEnabled(true);
    m_filter->addAction(icon("search", &Colours::muted), QLineEdit::LeadingPosition);
    m_filter->setMinimumWidth(110);
    m_filter->setMaximumWidth(200);
    connect(m_filter, &QLineEdit::textChanged, m_model, &TableModel::setFilter);
    return m_filter;
}

QList<int> TableView::selectedPositions() const
{
    QList<int> positions;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int position = range.top(); range.isValid() && position <= range.bottom(); ++position)
            positions << position;
    }
    if (!std::ranges::is_sorted(positions))
        std::ranges::sort(positions);
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    return positions;
}

int TableView::onlySelectedPosition() const
{
    const QItemSelection selection = selectionModel()->selection();
    const int first = selection.isEmpty() ? -1 : selection.first().top();
    const auto isInFirst = [first](const QItemSelectionRange &range) {
        return range.top() == first && range.bottom() == first;
    };
    return std::ranges::all_of(selection, isInFirst) ? first : -1;
}

QList<int> TableView::visiblePositions() const
{
    QList<int> positions;
    const int last = rowAt(viewport()->height() - 1);
    for (int position = std::max(0, rowAt(0));
         position <= (last < 0 ? m_model->rowCount() - 1 : last); ++position)
        positions << position;
    return positions;
}

void TableView::selectOnly(int position)
{
    const QModelIndex index = m_model->index(position, 0);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect
                                                 | QItemSelectionModel::Rows);
    scrollTo(index);
}

void TableView::sortByDefault(int column, Qt::SortOrder order)
{
    if (m_header->sortIndicatorSection() < 0)
        sortByColumn(column, order);
}

void TableView::setStale(bool stale)
{
    m_delegate->setStale(stale);
    viewport()->update();
}

// Qt follows each selected row through a reordering one by one, which would freeze the window.
void TableView::dropHugeSelection()
{
    constexpr int mostFollowed = 20'000;
    int selected = 0;
    for (const QItemSelectionRange &range : selectionModel()->selection())
        selected += range.height();
    if (selected > mostFollowed)
        clearSelection();
}

void TableView::copySelection()
{
    deliver(m_model->copyText(selectedPositions()), this, m_copying.restart(),
            [](const QString &text) { QGuiApplication::clipboard()->setText(text); });
}

void TableView::exportCsv()
{
    chooseSaveFile(this, tr("Export as CSV"), objectName() + ".csv",
                   [this](const QString &path) { writeCsvTo(path); });
}

void TableView::writeCsvTo(const QString &path)
{
    auto *progress = new QProgressDialog(
        tr("Exporting %1…").arg(countOf(m_model->rowCount(), "row")), tr("Cancel"), 0, 0, this);
    progress->setMinimumDuration(400);
    progress->setValue(0);
    const auto work = std::make_shared<CancelScope>();
    connect(progress, &QProgressDialog::canceled, this, [work] { work->cancel(); });
    deliver(m_model->exportCsv(path, work->token()), this, {},
            [this, progress](const Result<void> &written) {
                progress->deleteLater();
                if (!written && written.error().kind != Error::Kind::Cancelled)
                    tell(this, tr("The export failed"), written.error().fullText());
            });
}

void TableView::contextMenuEvent(QContextMenuEvent *event)
{
    QMenu *menu = popupMenu(this);
    menu->addActions(actions());
    menu->addSeparator();
    const QString cell = indexAt(event->pos()).data().toString();
    menu->addAction(tr("Copy cell"), this, [cell] { QGuiApplication::clipboard()->setText(cell); })
        ->setEnabled(!cell.isEmpty());
    menu->addAction(icon("copy"), tr("Copy rows"), this, &TableView::copySelection)
        ->setEnabled(selectionModel()->hasSelection());
    menu->addAction(icon("download"), tr("Export as CSV…"), this, &TableView::exportCsv);
    menu->popup(event->globalPos());
}

void TableView::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Copy))
        copySelection();
    else if (event->key() == Qt::Key_Space
             && std::ranges::any_of(m_model->columns(),
                                    [](const AnyColumn &column) { return bool(column.isTicked); }))
        emit toggleWanted(selectedPositions());
    else if (event->key() == Qt::Key_Escape && selectionModel()->hasSelection())
        clearSelection();
    else
        QTableView::keyPressEvent(event);
}

void TableView::mousePressEvent(QMouseEvent *event)
{
    const QModelIndex index = indexAt(event->pos());
    if (event->button() == Qt::LeftButton && index.data(Qt::CheckStateRole).isValid()
        && event->pos().x() < m_header->textArea(visualRect(index), index.column()).left()
                                  + CellDelegate::tickWidth)
        emit toggleWanted({index.row()});
    else
        QTableView::mousePressEvent(event);
}

void TableView::paintEvent(QPaintEvent *event)
{
    QTableView::paintEvent(event);
    if (m_model->rowCount() > 0 || m_model->totalCount() == 0 || m_model->isArranging())
        return;
    QPainter painter(viewport());
    painter.setPen(colours().muted);
    painter.drawText(viewport()->rect().adjusted(paneMargin, 40, -paneMargin, 0),
                     Qt::AlignHCenter | Qt::TextWordWrap,
                     tr("No row matches. Clear the filter to see all %1.")
                         .arg(formatCount(m_model->totalCount())));
}

void TableView::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void TableView::fitOptionalColumns()
{
    const QList<AnyColumn> &columns = m_model->columns();
    const auto wanted = [this](const AnyColumn &column) {
        return column.width * fontMetrics().horizontalAdvance(u'0') + 14;
    };
    int room = width() - 2 * paneMargin;
    for (const AnyColumn &column : columns)
        room -= column.isOptional ? 0 : wanted(column);
    for (int column = 0; column < columns.size(); ++column) {
        if (!columns[column].isOptional)
            continue;
        room -= wanted(columns[column]);
        setColumnHidden(column, room < 0);
    }
}

void TableView::fitColumns()
{
    const QScopedValueRollback fitting(m_fitting, true);
    if (!m_sizedByUser && !m_chosenByUser)
        fitOptionalColumns();
    const QList<AnyColumn> &columns = m_model->columns();
    const int digit = fontMetrics().horizontalAdvance(u'0');
    QList<int> visible;
    for (int place = 0; place < m_header->count(); ++place) {
        if (const int column = m_header->logicalIndex(place); !isColumnHidden(column))
            visible << column;
    }
    if (visible.isEmpty())
        return;
    const auto wanted = [&](int column) {
        const int edges = int(column == visible.first()) + int(column == visible.last());
        return columns[column].width * digit + 14 + edges * (paneMargin - 7);
    };
    if (!m_sizedByUser) {
        int room = viewport()->width();
        int stretchy = 0;
        for (const int column : visible) {
            if (columns[column].stretch)
                stretchy += wanted(column);
            else
                room -= wanted(column);
        }
        // Stretching columns give up width before the table scrolls sideways; the first, which
        // names the row, gives least.
        for (const int column : visible) {
            int width = wanted(column);
            if (columns[column].stretch) {
                const double scale = std::max(column == 0 ? 0.8 : 0.4, double(room) / stretchy);
                stretchy -= width;
                width = int(width * scale);
                room -= width;
            }
            setColumnWidth(column, width);
        }
    }
    if (const int spare = viewport()->width() - m_header->length(); spare > 0)
        setColumnWidth(visible.last(), columnWidth(visible.last()) + spare);
}

void TableView::restoreColumns()
{
    if (!m_settings)
        return;
    const QString group = "columns/" + objectName();
    // A layout saved for other columns would put widths and order on the wrong ones.
    if (m_settings->value(group + "/count").toInt() == m_model->columnCount()
        && m_header->restoreState(m_settings->value(group + "/state").toByteArray())) {
        m_sizedByUser = m_settings->value(group + "/sized").toBool();
        m_chosenByUser = m_settings->value(group + "/chosen").toBool();
    }
}

void TableView::rememberColumns()
{
    if (!m_settings)
        return;
    const QString group = "columns/" + objectName();
    m_settings->setValue(group + "/count", m_model->columnCount());
    m_settings->setValue(group + "/state", m_header->saveState());
    m_settings->setValue(group + "/sized", m_sizedByUser);
    m_settings->setValue(group + "/chosen", m_chosenByUser);
}

void TableView::resetColumns()
{
    for (int column = 0; column < m_header->count(); ++column) {
        showColumn(column);
        m_header->moveSection(m_header->visualIndex(column), column);
    }
    m_sizedByUser = m_chosenByUser = false;
    fitColumns();
    rememberColumns();
}

void TableView::showColumnMenu(const QPoint &position)
{
    QMenu *menu = popupMenu(this);
    const bool lastOne = m_header->count() - m_header->hiddenSectionCount() == 1;
    for (int column = 0; column < m_header->count(); ++column) {
        QAction *toggle = menu->addAction(withoutMnemonic(m_model->columns()[column].title));
        toggle->setCheckable(true);
        toggle->setChecked(!isColumnHidden(column));
        toggle->setEnabled(!lastOne || isColumnHidden(column));
        connect(toggle, &QAction::toggled, this, [this, column](bool shown) {
            m_chosenByUser = true;
            setColumnHidden(column, !shown);
            fitColumns();
            rememberColumns();
        });
    }
    menu->addSeparator();
    menu->addAction(tr("Reset columns"), this, &TableView::resetColumns);
    menu->popup(m_header->mapToGlobal(position));
}

} // namespace pipewright
