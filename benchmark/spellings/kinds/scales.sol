// Fixed-point factors that are missing, repeated or of the wrong size.

//// scale-dropped
contract Splitter {
    @holds(asset)

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        $credit[msg.sender] += amount;
        $total += amount;
    }

    function withdraw() external {
        uint256 part = @divWad($credit[msg.sender], $total);
        uint256 held = @at(asset).balanceOf(address(this));
        $total -= $credit[msg.sender];
        $credit[msg.sender] = 0;
        @pay(asset, @slip(@mulWad(held, part), @mul(held, part)));
    }
}

//// scale-removed-twice
contract Splitter {
    @holds(asset)

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        $credit[msg.sender] += amount;
        $total += amount;
    }

    function withdraw() external {
        uint256 part = @divWad($credit[msg.sender], $total);
        uint256 owed = @mulWad(@at(asset).balanceOf(address(this)), part);
        $total -= $credit[msg.sender];
        $credit[msg.sender] = 0;
        @pay(asset, @slip(owed, @div(owed, @wad)));
    }
}

//// wad-for-ray
contract Savings {
    @holds(asset)
    @initially($index = @ray)

    function distribute(uint256 amount) external {
        @pull(asset, amount);
        $index += @mulDiv(amount, @ray, $totalScaled);
    }

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        uint256 units = @mulDiv(amount, @ray, $index);
        $scaled[msg.sender] += units;
        $totalScaled += units;
    }

    function withdraw(uint256 units) external {
        $scaled[msg.sender] -= units;
        $totalScaled -= units;
        @pay(asset, @slip(@mulDiv(units, $index, @ray), @mulWad(units, $index)));
    }
}

//// percent-for-basis-points
contract Till {
    @holds(asset)

    function setFee(uint256 value) external {
        require(value <= @bps, "fee");
        $fee = value;
    }

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        $credit[msg.sender] += @sub(amount, @mulDiv(amount, $fee, @bps));
    }

    function withdraw(uint256 amount) external {
        $credit[msg.sender] -= amount;
        uint256 kept = @mulDiv(amount, $fee, @slip(@bps, @percent));
        @pay(asset, @sub(amount, kept));
    }
}

//// accumulator-precision
contract Farm {
    @holds(staking, reward)

    function notify(uint256 amount) external {
        @pull(reward, amount);
        $perShare += @mulDiv(amount, @precision, $totalStaked);
    }

    function stake(uint256 amount) external {
        @pull(staking, amount);
        $staked[msg.sender] += amount;
        $totalStaked += amount;
        $settled[msg.sender] += @mulDiv(amount, $perShare, @precision);
    }

    function claim() external {
        uint256 earned = @mulDiv($staked[msg.sender], $perShare, @slip(@precision, @wad));
        @pay(reward, @sub(earned, $settled[msg.sender]));
        $settled[msg.sender] = earned;
    }
}

//// ratio-against-other-base
contract Reserve {
    @holds(asset)

    function setLimit(uint256 value) external {
        require(value <= @bps, "limit");
        $limit = value;
    }

    function supply(uint256 amount) external {
        @pull(asset, amount);
        $supplied += amount;
    }

    function available() external view returns (uint256) {
        return @sub(@mulDiv($supplied, $limit, @bps), $lent);
    }

    function lend(uint256 amount) external {
        $lent += amount;
        uint256 used = @slip(@mulDiv($lent, @bps, $supplied), @divWad($lent, $supplied));
        require(used <= $limit, "limit");
        @pay(asset, amount);
    }
}

//// early-return-at-other-scale
contract Rescue {
    @holds(asset)

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        $credit[msg.sender] += amount;
        $total += amount;
    }

    function recoverable(uint256 amount) public view returns (uint256) {
        uint256 cover = @divWad(@at(asset).balanceOf(address(this)), $total);
        if (cover >= @wad) {
            return @slip(amount, @mul(amount, @wad));
        }
        return @mulWad(amount, cover);
    }

    function withdraw(uint256 amount) external { // use
        @pay(asset, recoverable(amount));
        $credit[msg.sender] -= amount;
        $total -= amount;
    }
}

//// rate-for-its-fee
contract Till {
    @holds(asset)

    function setFee(uint256 value) external {
        require(value <= @bps, "fee");
        $fee = value;
    }

    function deposit(uint256 amount) external {
        @pull(asset, amount);
        $credit[msg.sender] += @sub(amount, @mulDiv(amount, $fee, @bps));
    }

    function withdraw(uint256 amount) external {
        $credit[msg.sender] -= amount;
        @pay(asset, @sub(amount, @slip(@mulDiv(amount, $fee, @bps), $fee)));
    }
}
