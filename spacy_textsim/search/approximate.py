"""Approximate nearest neighbours: faiss draws up a short list, and exact scores rank it."""

from typing import Any, NamedTuple

import numpy as np

from ..core.compiled import kernel
from .exact import NO_ROW, QUERY_BLOCK, Neighbours, offer, search_exactly, share_queries
from .openmp import faiss, on_one_core, on_own_thread

MIN_LISTED = 96
LISTED_PER_HIT = 16

_CODE_BITS = 4
_ROTATED_ROWS = 1 << 16
_CODEBOOK_SAMPLE = 4000
_SAMPLE_ROWS_PER_CELL = 20
_CLUSTERING_STEPS = 5
_SECOND_CELL_CHOICES = 8
# faiss's scan of one query at a time into a reservoir, which is its quickest for a long list.
_SCAN = 11
# A row that misses by this much ends its list: the codes err by less, and the rest rank lower.
_HOPELESS_GAP = 0.25


class Layout(NamedTuple):
    """All that is costly to work out again, as plain arrays."""

    centroids: np.ndarray  # (cells, width), each of length 1
    rotation: np.ndarray  # (width, width): gives each part of a coded vector a like variance
    codebook: np.ndarray  # (parts of a vector, 16, width of a part)
    cells: np.ndarray  # (rows, copies of a row)
    codes: np.ndarray  # (rows, a byte for every two parts)

    @property
    def copies(self) -> int:
        return self.cells.shape[1]

    def is_outgrown(self, row_count: int) -> bool:
        return _count_cells(row_count, self.copies) > 1.5 * len(self.centroids)

    def keep(self, is_kept: np.ndarray) -> "Layout":
        is_kept = is_kept[: len(self.cells)]
        return self._replace(cells=self.cells[is_kept], codes=self.codes[is_kept])

    @on_own_thread
    def cover(self, vectors: np.ndarray) -> "Layout":
        """With cells and a code for those of the vectors that come after its own rows."""
        if not len(added := vectors[len(self.cells) :]):
            return self
        quantizer = self.teach(faiss.ProductQuantizer(*self.shape))
        steps = np.array_split(added, len(added) // _ROTATED_ROWS + 1)
        codes = [quantizer.compute_codes(step @ self.rotation) for step in steps]
        cells = find_cells(added, self.centroids, self.copies)
        return self._replace(
            cells=np.vstack([self.cells, cells]), codes=np.vstack([self.codes, *codes])
        )

    @property
    def shape(self) -> tuple[int, int, int]:
        """As faiss's product quantizers take it."""
        return len(self.rotation), len(self.codebook), _CODE_BITS

    def teach(self, quantizer: Any) -> Any:
        faiss.copy_array_to_vector(self.codebook.ravel(), quantizer.centroids)
        return quantizer


def _count_cells(row_count: int, copies: int) -> int:
    return int(1.5 * copies * row_count**0.5)


def fit_layout(vectors: np.ndarray, *, to_keep: bool = False) -> Layout:
    """One to keep takes twice as long to fill, and half as long to search.

    It has twice the cells, each row in two of them, and codes of twice the length.
    """
    width, copies = vectors.shape[1], 1 + to_keep
    cell_count, random = _count_cells(len(vectors), copies), np.random.default_rng(0)
    order = random.permutation(len(vectors))
    centroids = fit_centroids(vectors[order[: cell_count * _SAMPLE_ROWS_PER_CELL]], cell_count)
    part_width = max(size for size in range(1, 4 // copies + 1) if width % size == 0)
    quantizer = faiss.ProductQuantizer(width, width // part_width, _CODE_BITS)
    quantizer.cp.niter, quantizer.cp.min_points_per_centroid = _CLUSTERING_STEPS, 1
    rotation = np.linalg.qr(random.standard_normal((width, width), np.float32)).Q
    on_own_thread(quantizer.train)(vectors[order[:_CODEBOOK_SAMPLE]] @ rotation)
    codebook = faiss.vector_to_array(quantizer.centroids).reshape(quantizer.M, -1, part_width)
    no_rows = np.empty((0, copies), np.int64), np.empty((0, quantizer.code_size), np.uint8)
    return Layout(centroids, rotation, codebook, *no_rows)


@on_own_thread
def fit_centroids(sample: np.ndarray, count: int) -> np.ndarray:
    settings = {"niter": _CLUSTERING_STEPS, "spherical": True, "min_points_per_centroid": 1}
    clustering = faiss.Kmeans(sample.shape[1], count, **settings)
    clustering.train(sample)
    return clustering.centroids


def find_cells(vectors: np.ndarray, centroids: np.ndarray, copies: int = 1) -> np.ndarray:
    """The nearest cell and, for a second copy, a near one whose error points another way."""
    if copies == 1:
        return search_exactly(vectors, centroids, 1).rows
    cells, cosines = search_exactly(vectors, centroids, min(_SECOND_CELL_CHOICES, len(centroids)))
    first, between = cosines[:, :1], (centroids @ centroids.T)[cells[:, :1], cells]
    shared_error = 1 - first**2 - cosines**2 + first * cosines * between
    losses = 2 * shared_error**2 / (1.001 - first**2) - cosines**2
    seconds = cells[np.arange(len(cells)), 1 + losses[:, 1:].argmin(axis=1)]
    return np.column_stack([cells[:, 0], seconds])


def list_members(cells: np.ndarray) -> list[np.ndarray]:
    """The rows of each cell."""
    rows = np.argsort(cells, axis=None, kind="stable") // cells.shape[1]
    return np.split(rows, np.bincount(cells.ravel()).cumsum()[:-1])


class Shortlister:
    """An inverted file of 4-bit product codes, which faiss scans in SIMD registers."""

    @on_own_thread
    def __init__(self, layout: Layout, vectors: np.ndarray) -> None:
        self.layout = layout = layout.cover(vectors)
        width, *coding = layout.shape
        router = faiss.IndexPQ(width, *coding, faiss.METRIC_INNER_PRODUCT)
        layout.teach(router.pq)
        router.is_trained = True
        router.add(layout.centroids @ layout.rotation)
        self._router = faiss.IndexPQFastScan(router)
        plain = faiss.IndexIVFPQ(
            self._router, width, len(layout.centroids), *coding, faiss.METRIC_INNER_PRODUCT
        )
        layout.teach(plain.pq)
        plain.by_residual, plain.is_trained, plain.ntotal = False, True, layout.cells.size
        # Only the plain index takes rows whose cells and codes are known already.
        for cell, rows in enumerate(list_members(layout.cells)):
            codes = layout.codes[rows]
            plain.invlists.add_entries(cell, len(rows), faiss.swig_ptr(rows), faiss.swig_ptr(codes))
        self._lists = faiss.IndexIVFPQFastScan(plain)
        self._lists.orig_invlists = self._router.orig_codes = None
        if layout.copies > 1:
            self._lists.implem = _SCAN

    def search(
        self,
        queries: np.ndarray,
        vectors: np.ndarray,
        k: int,
        *,
        probes: int,
        floors: np.ndarray | None = None,
    ) -> Neighbours:
        """The best k rows in the `probes` cells nearest to each query. One call at a time."""
        found = Neighbours.make_empty(len(queries), k, floors)
        removed = np.zeros(len(vectors), bool)
        length = max(MIN_LISTED, LISTED_PER_HIT * k)
        self._lists.nprobe = probes = min(probes, len(self.layout.centroids))

        def search_batch(batch: slice) -> None:
            cells = search_exactly(queries[batch], self.layout.centroids, probes)
            rotated = queries[batch] @ self.layout.rotation
            listed = on_one_core(self._lists.search_preassigned, rotated, length, *cells)[1]
            rank_listed(queries[batch], vectors, listed, removed, *(part[batch] for part in found))

        share_queries(search_batch, len(queries), 8 * QUERY_BLOCK)
        return found

    def list_rows(self, queries: np.ndarray, probes: int, length: int) -> np.ndarray:
        """The rows whose codes are closest, in the cells whose codes are. A row may recur."""
        if self._lists.nprobe != probes:
            self._lists.nprobe = probes
        return on_one_core(self._lists.search, queries @ self.layout.rotation, length)[1]


@kernel
def rank_listed(
    queries: np.ndarray,
    vectors: np.ndarray,
    listed: np.ndarray,
    is_removed: np.ndarray,
    rows: np.ndarray,
    scores: np.ndarray,
) -> None:
    for query in range(len(queries)):
        previous = NO_ROW
        for row in listed[query]:
            if row in (NO_ROW, previous) or is_removed[row]:
                continue
            score, previous = np.float32(0), row
            for column in range(vectors.shape[1]):
                score += queries[query, column] * vectors[row, column]
            if score < scores[query, -1] - _HOPELESS_GAP:
                break
            is_new = score >= scores[query, -1]
            for place in range(rows.shape[1] * is_new):
                is_new &= rows[query, place] != row
            if is_new:
                offer(rows, scores, query, row, score)
