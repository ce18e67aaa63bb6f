"""The texture statistics, read literally off their definition in float64. Slow, and independent."""

from math import factorial

import numpy as np
from numpy.fft import fft2, fftfreq, fftshift, ifft2, ifftshift


def hi(r):
    return np.where(r <= 0.5, 0, np.cos(np.pi / 2 * np.log2(np.clip(r, 0.5, 1))))


def lo(r):
    return np.sqrt(1 - hi(r) ** 2)


def up(x):
    return ifft2(ifftshift(np.pad(fftshift(fft2(x)), [(n // 2, n // 2) for n in x.shape])))


def centered(x):
    return x - x.mean()


def products(a, b):
    return np.array([[np.mean(x * y) for y in b] for x in a])


def autocovariance(x, m):
    lags, reach = range(-(m // 2), m // 2 + 1), min(x.shape) // 2 - 1
    return np.array(
        [
            [
                np.mean(x * np.roll(x, (-dy, -dx), (0, 1)))
                if max(abs(dy), abs(dx)) <= reach
                else np.nan
                for dx in lags
            ]
            for dy in lags
        ]
    )


def literal_statistics(image, n, k, m):
    uy, ux = 2 * fftfreq(image.shape[0])[:, None], 2 * fftfreq(image.shape[1])
    spectrum, r, theta = fft2(image), np.hypot(ux, uy), np.arctan2(uy, ux)

    def at_scale(s, gain):
        crop = tuple(
            slice((size - (size >> s)) // 2, (size + (size >> s)) // 2) for size in r.shape
        )
        return ifft2(ifftshift(fftshift(spectrum * gain)[crop]))

    c = 4 ** (k - 1) * factorial(k - 1) ** 2 / (k * factorial(2 * k - 2))
    angular = [
        2 * c**0.5 * np.maximum(np.cos(theta - np.pi * j / k), 0) ** (k - 1) for j in range(k)
    ]
    b = [
        [at_scale(s, (-1j) ** (k - 1) * lo(2**s * r) * hi(2 ** (s + 1) * r) * a) for a in angular]
        for s in range(n)
    ]
    high, residual = at_scale(0, hi(r)).real, centered(at_scale(n, lo(2**n * r)).real)
    low = [centered(at_scale(s, lo(2**s * r) ** 2).real) for s in range(n + 1)]
    mags = [[centered(abs(band)) for band in bands] for bands in b]
    e = [np.roll(up(residual).real, d, (0, 1)) for d in [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]]
    v, x = image.var(ddof=1), centered(image)
    out = {
        "pixelStats": [
            image.mean(),
            v,
            np.mean(x**3) / v**1.5,
            np.mean(x**4) / v**2,
            image.min(),
            image.max(),
        ],
        "pixelLPStats": [
            [np.mean(p**3) / p.var() ** 1.5, np.mean(p**4) / p.var() ** 2] for p in low
        ],
        "autoCorrReal": np.stack([autocovariance(p, m) for p in low], axis=2),
        "autoCorrMag": np.array([[autocovariance(x, m) for x in s] for s in mags]).transpose(
            2, 3, 0, 1
        ),
        "magMeans": [
            abs(x).mean() for x in [high, *(band for bands in b for band in bands), residual]
        ],
        "cousinMagCorr": np.zeros((k, k, n + 1)),
        "parentMagCorr": np.zeros((k, k, n)),
        "cousinRealCorr": np.zeros((2 * k, 2 * k, n + 1)),
        "parentRealCorr": np.zeros((2 * k, 2 * k, n)),
        "varianceHPR": [np.mean(high**2)],
    }
    for s in range(n):
        real = np.real(b[s])
        out["cousinMagCorr"][..., s] = products(mags[s], mags[s])
        out["cousinRealCorr"][:k, :k, s] = products(real, real)
        if s < n - 1:
            p = np.array([up(band) for band in b[s + 1]])
            q = -(p.conj() ** 2) / abs(p)
            out["parentMagCorr"][..., s] = products(mags[s], abs(p))
            out["parentRealCorr"][:k, :, s] = products(real, [*q.real, *q.imag])
    out["cousinRealCorr"][:5, :5, n] = 4 * products(e, e)
    out["parentRealCorr"][:k, :5, n - 1] = products(np.real(b[-1]), e)
    return out
